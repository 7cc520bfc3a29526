"""`python -m benchmarks.groups_checks` prints how often REG_CHECK warns of sound groups, and names a faulty one."""

import numpy as np
import pandas as pd

import xl_intervals as xi

ROWS, TABLES = 40, 30
# What each fault adds to y = 2x + noise, for x from 1 to 9.
FAULTS = {
    "None": lambda x, noise: 0 * x,
    "A typo of 10 standard errors": lambda x, noise: 10.0 * (np.arange(len(x)) == 7),
    "A bend": lambda x, noise: 0.3 * (x - 5) ** 2,
    "Scatter that grows with the square of x": lambda x, noise: noise * (x * x / 25 - 1),
}


def findings(groups, fault, seed, faulty=1):
    """Only the first groups have the fault."""
    random = np.random.default_rng(seed)
    x, noise = random.uniform(1, 9, (groups, ROWS)), random.normal(size=(groups, ROWS))
    y = 2 * x + noise
    y[:faulty] += [FAULTS[fault](*each) for each in zip(x[:faulty], noise[:faulty], strict=True)]
    xs = pd.DataFrame({"x": x.ravel(), "Group": np.repeat([f"G{at:03}" for at in range(groups)], ROWS)})
    return xi.fit(y.ravel(), xs, by="Group").findings(None, 0.95)


def warned_of(found):
    return {group.name for each in found if each.status == "Warning" for group in (each.group, *each.other_groups)}


def _outcome(groups, fault, seed):
    found = findings(groups, fault, seed)
    warned = warned_of(found)
    noted = [name for each in found if each.code == "groups_by_luck" for name in each.evidence["names"][:3]]
    return bool(warned - {"G000"}), "G000" in warned, "G000" in {*warned, *noted}


def main() -> None:
    print("| Fault in one group | Groups | Another has a Warning | It has a Warning | It is named |")
    print("|---|--:|--:|--:|--:|")
    for fault in FAULTS:
        for groups in (10, 500):
            shares = np.mean([_outcome(groups, fault, seed) for seed in range(TABLES)], axis=0)
            print(f"| {fault} | {groups} | " + " | ".join(f"{share:.0%}" for share in shares) + " |")


if __name__ == "__main__":
    main()
