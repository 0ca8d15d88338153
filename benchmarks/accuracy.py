"""The default method's accuracy and confidence, with wrong labels, for a returning person, and on video.

Run: python -m benchmarks.accuracy [DATA]
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from scipy.stats import spearmanr
from threadpoolctl import threadpool_limits

from benchmarks.accuracy_cases import Case, Trial, load_cases
from benchmarks.accuracy_video import report_bioid, report_video
from gazed.sample import Sample

SITTING = 16  # Pictures in each sitting of the `across` cases: a grid of 4 by 4.
NEW_TARGETS = (5, 15, 0, 3, 12)  # Near the middle, then the corners.


def report_cases(cases: list[Case]) -> None:
    print("Group     ratio  error px  expected px  rank  in radius  unfamiliar  head moved  set aside")
    figures = defaultdict(list)
    for case in cases:
        trial = case.trial()
        columns = [(e.error_px, e.radius90_px, e.unfamiliar, e.head_moved) for e in trial.estimates]
        expected_px, radii_px, *flags = np.array(columns).T
        shares = [np.mean(flag) for flag in (trial.misses_px <= radii_px, *flags, trial.fit.set_aside)]
        rank = spearmanr(expected_px, trial.misses_px).statistic
        log_ratio = np.log(trial.error_px / case.reference_px)
        figures[case.group].append([log_ratio, trial.error_px, expected_px.mean(), rank, *shares])
    groups = {group: np.mean(rows, axis=0) for group, rows in figures.items()}
    for name, (log_ratio, error, expected, rank, *shares) in (
        groups | {"overall": np.mean([*groups.values()], 0)}
    ).items():
        print(
            f"{name:9}{np.exp(log_ratio):6.3f}{error:10.1f}{expected:13.1f}{rank:6.2f}", *(f"{s:10.1%}" for s in shares)
        )


def spoiled(case: Case, wrong: tuple[int, ...], late: bool, random: np.random.Generator) -> list[Sample]:
    """The calibration with some targets' pictures replaced: by the target before, or by one far away."""
    targets = list(dict.fromkeys((sample.x, sample.y) for sample in case.calibration))
    samples = list(case.calibration)
    for number in wrong:
        x, y = targets[number]
        far = [(s.x, s.y) for s in case.test if np.hypot(s.x - x, s.y - y) > 0.3]
        seen = targets[number - 1] if late else far[random.integers(len(far))]
        others = [sample for sample in case.calibration + case.test if (sample.x, sample.y) == seen]
        samples = [replace(others.pop(), x=x, y=y) if (s.x, s.y) == (x, y) else s for s in samples]
    return samples


def report_wrong_labels(cases: list[Case]) -> None:
    print("\nTwo wrong targets of nine: error over that with none, share of trials under 2, share with both named")
    random, pairs = np.random.default_rng(0), list(combinations(range(9), 2))
    cases = [case for case in cases if case.group in ("crops9", "still", "desk")]
    for name, late in (("looked away", False), ("not arrived", True)):
        growths, named = [], []
        for case in cases:
            clean_px = case.trial().error_px
            for pair in random.choice(pairs, 6, replace=False):
                samples = spoiled(case, tuple(pair), late, random)
                trial = case.trial(samples)
                growths.append(trial.error_px / clean_px)
                named.append(
                    trial.fit.set_aside[[a is not b for a, b in zip(samples, case.calibration, strict=True)]].all()
                )
        print(f"  {name}  {geometric_mean(growths):.2f}  {np.mean(np.array(growths) < 2):.0%}  {np.mean(named):.0%}")


def report_returning(cases: list[Case]) -> None:
    print("\nA returning person: error in px on 11 other targets of each new sitting")
    print(f"  {'':34}" + "".join(f"{count:7}" for count in (0, 1, 3, 5)) + "  new targets or clicks")
    for case in (case for case in cases if case.group == "across"):
        earlier = [replace(sample, run=n // SITTING) for n, sample in enumerate(case.calibration)]
        sittings = [case.test[start : start + SITTING] for start in range(0, len(case.test), SITTING)]
        for name, start in (("all earlier sittings", earlier), ("the last sitting", earlier[-SITTING:]), ("none", [])):
            line = f"  {case.name} with {name:20}"
            for count in (0, 1, 3, 5):
                errors_px = [
                    Trial.run(
                        start + [replace(sitting[n], run=len(earlier)) for n in NEW_TARGETS[:count]],
                        [sample for n, sample in enumerate(sitting) if n not in NEW_TARGETS],
                        case.screen,
                    ).error_px
                    for sitting in sittings
                    if start or count == len(NEW_TARGETS)
                ]
                line += f"{np.mean(errors_px):7.0f}" if errors_px else " " * 7
            print(line)


def report_unfamiliar(cases: list[Case]) -> None:
    print("\nCalibrated on one sitting: share of pictures that are unfamiliar")
    people = [case for case in cases if case.group == "across"]
    strangers = [sample for case in cases if case.group in ("still", "free") for sample in case.test[::4]]
    for case, other in (people, people[::-1]):
        sittings = [case.calibration[start : start + SITTING] for start in range(0, len(case.calibration), SITTING)]
        own, others = (
            np.mean([e.unfamiliar for sitting in sittings for e in Trial.run(sitting, test, case.screen).estimates])
            for test in (case.test, strangers + other.test[::2])
        )
        print(f"  {case.name}: own other sittings {own:.0%}, other people {others:.0%}")


def report_head_sample(cases: list[Case]) -> None:
    print("\nOne sitting's error in px on later ones; and with one target also seen from the other sittings' poses")
    for case in (case for case in cases if case.group == "across"):
        middles = [frame for sample in case.calibration[NEW_TARGETS[0] :: SITTING] for frame in sample.frames]
        errors_px = []
        for start in range(0, len(case.calibration), SITTING):
            sitting = case.calibration[start : start + SITTING]
            moving = replace(sitting[NEW_TARGETS[0]], frames=tuple(middles))
            errors_px.append((case.trial(sitting).error_px, case.trial([*sitting, moving]).error_px))
        print(f"  {case.name}", *np.mean(errors_px, axis=0).round().astype(int))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    report(parser.parse_args().data)


def report(data: Path) -> None:
    with threadpool_limits(1):
        cases = load_cases(data)
        report_cases(cases)
        report_wrong_labels(cases)
        report_returning(cases)
        report_head_sample(cases)
        report_unfamiliar(cases)
        report_video(data)
        report_bioid(data)


if __name__ == "__main__":
    main()
