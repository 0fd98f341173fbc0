"""Seeded banks of any size: banks.py plain|mixed|chinese COUNT [SEED]."""

import random
import sys

TOPICS = ["Algebra", "Geometry", "Number", "Data", "Measurement"]


def three_pl(rng: random.Random) -> list[str]:
    return [f"a: {rng.lognormvariate(0.1, 0.4):.3f}", f"b: {rng.gauss(0, 1.1):.3f}", f"c: {rng.betavariate(5, 19):.3f}"]


def content(rng: random.Random) -> list[str]:
    speed, hours = rng.randint(20, 120), rng.randint(2, 9)
    stem = f"A train runs at {speed} km an hour for {hours} hours. How far does it go?"
    return [f"topic: {rng.choice(TOPICS)}", f"stem: {stem}"]


def plain(rng: random.Random) -> list[str]:
    return [*three_pl(rng), *content(rng)]


def mixed(rng: random.Random) -> list[str]:
    """Half 3PL with options, and half graded or partial credit with three to five categories; two scales."""
    if rng.random() < 0.5:
        parameters = [*three_pl(rng), f"options: {rng.sample(range(40, 999), 4)}", f"key: {rng.choice('ABCD')}"]
    else:
        positions = sorted(round(rng.gauss(0, 1), 3) for _ in range(rng.randint(2, 4)))
        parameters = [three_pl(rng)[0], f"{rng.choice(['steps', 'thresholds'])}: {positions}"]
    return [*parameters, f"se: {{a: {rng.uniform(0.04, 0.2):.3f}}}", f"scale: {rng.choice('AB')}", *content(rng)]


def chinese(rng: random.Random) -> list[str]:
    """Each stem has a formula, and nearly every one is different."""
    p, q, r = (rng.randint(2, 99) for _ in range(3))
    formula = rng.choice([rf"\frac{{{p}}}{{{q}}}x + {r} = 0", f"{p}x^2 - {q}x = {r}", rf"\sqrt{{{p}x + {q}}} = {r}"])
    return [
        *three_pl(rng),
        f"topic: {rng.choice(['代数', '几何', '统计'])}",
        f"stem: '已知 ${formula}$，求未知数的值。'",
    ]


KINDS = {"plain": plain, "mixed": mixed, "chinese": chinese}


def bank(kind: str, count: int, seed: object = 1) -> str:
    rng = random.Random(str(seed))
    head = f"title: Simulated bank of {count} items\nlanguage: {'zh-CN' if kind == 'chinese' else 'en'}\nitems:\n"
    return head + "".join("\n    ".join([f"  - id: Q{n:06}", *KINDS[kind](rng)]) + "\n" for n in range(1, count + 1))


def scales(count: int, size: int, seed: object = 1) -> str:
    rng = random.Random(str(seed))
    fields = ([f"id: S{n // size}-{n}", f"scale: S{n // size}", *three_pl(rng)] for n in range(count * size))
    return "items:\n" + "".join(f"  - {{{', '.join(each)}}}\n" for each in fields)


if __name__ == "__main__":
    sys.stdout.buffer.write(bank(sys.argv[1], int(sys.argv[2]), *sys.argv[3:]).encode())
