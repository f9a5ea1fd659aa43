"""Modified Kneser-Ney (Chen and Goodman, 1998): the discount depends on the count."""

from typing import ClassVar

from smoothlab.errors import SettingError
from smoothlab.methods.catalogue.kneser_ney import Continuations
from smoothlab.methods.discounts import Discounting, three_discounts
from smoothlab.methods.parameters import Parameter, Table

_MOST_STRENGTH = 1e4


class ModifiedKneserNey(Continuations, Discounting):
    name, title, rank = "modified-kneser-ney", "Modified Kneser-Ney", 120
    summary = "Kneser-Ney with a discount each for counts of 1, 2, and 3 or more."
    about = (
        "It is Kneser-Ney with three discounts: for counts of 1, of 2, and of more. It is the "
        "usual choice in practice, and the default here."
    )
    by_counts_alone = True
    discounts = "discounts"
    closed_form = staticmethod(three_discounts)
    tuned_discounts: ClassVar[int] = 8
    parameters: ClassVar[tuple[Parameter, ...]] = (
        Parameter(
            "discounts",
            "for counts of 1, 2, ..., the last for all higher; by default three in closed form",
            interval="(0, inf)",
            table=True,
        ),
        Parameter(
            "strength",
            "added to each history's total and to its backoff mass",
            default=((0.0,),),
            interval="[0, 1e100]",
            steps=(0, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50),
            table=True,
        ),
    )

    def check(self) -> None:
        super().check()
        for row in self.values["discounts"] or ():
            for r, discount in enumerate(row, start=1):
                if discount > r:
                    raise SettingError(
                        f"A discount of {discount:g} is more than its count of {r}. "
                        "Give discounts above 0 and at most 1, 2, 3 and so on."
                    )

    def free_values(self) -> dict[str, tuple[Table, Table]]:
        levels, classes = range(1, self.levels + 1), range(self.tuned_discounts)
        rows = [self.row("discounts", level) for level in levels]
        discounts = tuple(tuple(row[min(r, len(row) - 1)] for r in classes) for row in rows)
        strengths = tuple(self.row("strength", level) for level in levels)
        return {
            "discounts": (discounts, (tuple(r + 1.0 for r in classes),) * self.levels),
            "strength": (strengths, ((_MOST_STRENGTH,),) * self.levels),
        }
