"""Absolute discounting: take a little from every seen n-gram, and give it to the order below."""

from typing import ClassVar

from smoothlab.methods.discounts import Discounting
from smoothlab.methods.parameters import Parameter, Table


class AbsoluteDiscounting(Discounting):
    name, title, rank = "absolute-discounting", "Absolute discounting", 70
    summary = "Take d from every seen n-gram, and share it out by the shorter history."
    about = (
        "It takes the same small amount off every count that was seen. The shorter history shares"
        " out what was taken."
    )
    by_counts_alone = True
    discounts = "d"
    parameters: ClassVar[tuple[Parameter, ...]] = (
        Parameter(
            "d",
            "the discount; by default N1/(N1 + 2 N2) at each order",
            interval="(0, 1]",
            steps=(0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9, 0.95),
            table=True,
        ),
    )

    def free_values(self) -> dict[str, tuple[Table, Table]]:
        start = tuple(self.row("d", order) for order in range(1, self.order + 1))
        return {"d": (start, ((1.0,),) * self.order)}
