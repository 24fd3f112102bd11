from benchmark_lasso.data.bundled import DESIGNS, Problem, load_bundled
from benchmark_lasso.plugin.dataset import RealDataset


class Dataset(RealDataset):
    """Real data that ships inside scikit-learn, so it needs no download."""

    name = "bundled"
    parameters = {"design": ["diabetes", "diabetes_poly3"], **RealDataset.PLANTING}

    @classmethod
    def get_all_parameter_values(cls, name: str) -> list[str] | None:
        return list(DESIGNS) if name == "design" else None

    def load(self) -> Problem:
        return load_bundled(self.design)
