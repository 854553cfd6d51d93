"""Write the simulated lncRNA cohort and its known truth."""

from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent
TRAINING, VALIDATION, GENES, MODULES = 280, 170, 240, 20
EFFECTS = [0.5, -0.45, 0.4, -0.35, 0.3, 0.25]  # log hazard ratios for one unit of expression


def simulate(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    n = TRAINING + VALIDATION
    names = [f"SIMLNC{number:03}" for number in range(1, GENES + 1)]
    # Genes of one module are correlated, so a true gene has neighbours that only look useful.
    shared = rng.normal(size=(n, MODULES))[:, np.arange(GENES) % MODULES]
    noise = 0.5 * shared + 0.85 * rng.normal(size=(n, GENES))
    expression = (rng.uniform(2, 7, GENES) + noise).clip(0).round(2)
    true = np.sort(rng.choice(GENES, len(EFFECTS), replace=False))
    age, stage = rng.normal(62, 10, n).round().astype(int), rng.integers(1, 5, n)
    risk = expression[:, true] @ EFFECTS + 0.02 * age + 0.25 * stage
    death = rng.exponential(5 * 365 * np.exp(risk.mean() - risk))
    censoring = rng.uniform(90, 10 * 365, n)
    clinical = {
        "id": [f"SIM-{number:03}" for number in range(1, n + 1)],
        "cohort": ["training"] * TRAINING + ["validation"] * VALIDATION,
        "futime": np.ceil(np.minimum(death, censoring)).astype(int),
        "fustat": (death <= censoring).astype(int),
        "age": age,
        "stage": stage,
    }
    table = pd.concat([pd.DataFrame(clinical), pd.DataFrame(expression, columns=names)], axis=1)
    return table, pd.DataFrame({"marker": np.take(names, true), "coefficient": EFFECTS})


if __name__ == "__main__":
    cohort, truth = simulate(np.random.default_rng(1))
    cohort.to_csv(HERE / "simulated_lncrna.csv", index=False, lineterminator="\n")
    truth.to_csv(HERE / "simulated_lncrna_truth.csv", index=False, lineterminator="\n")
