"""Add-k smoothing (Lidstone): Laplace's, with any amount in the place of 1."""

from smoothlab.methods.grams import Grams
from smoothlab.methods.method import Source
from smoothlab.methods.parameters import Parameter, Table
from smoothlab.methods.single_order import SingleOrder
from smoothlab.methods.terms import Symbol, Term

K = Symbol("k", "what is added to every count")


class AddK(SingleOrder):
    name, title, rank = "add-k", "Add-k", 30
    summary = "Add k to every count."
    about = (
        "It pretends that every word was seen k more times after every history. A small k takes "
        "less from the seen words than Laplace's 1 does."
    )
    by_counts_alone = True
    short_fractions = True
    parameters = (
        Parameter(
            "k",
            "what is added to every count",
            default=0.5,
            interval="[1e-100, 1e100]",
            steps=(0.0001, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10),
            alias="delta",
        ),
    )

    def conditional(self, g: Grams) -> Term:
        k = g.quantity(K, self.values["k"], Source("k", 0, 0, self))
        return (g.count + k) / (g.total + k * self.size(g.exact))

    def free_values(self) -> dict[str, tuple[Table, Table]]:
        return {"k": (((self.values["k"],),), ((1e6,),))}
