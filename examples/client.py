"""Evolves a motion through `rabbitstew serve`, with nothing but Python's standard library.

rabbitstew serve arm &
python examples/client.py champion.json
rabbitstew view champion.json
"""

import argparse
import json
import random
import socket
from pathlib import Path

Tree = str | list["Tree"]
Genome = list[Tree]
OPERATORS = ["+", "-", "*", "%"]
SIZE, DEEPEST = 150, 5


def grow(leaves: list[str], depth: int) -> Tree:
    if depth > 0 and random.random() < 0.7:
        return [random.choice(OPERATORS), grow(leaves, depth - 1), grow(leaves, depth - 1)]
    return random.choice(leaves) if random.random() < 0.75 else f"{random.gauss(0, 1):.3f}"


def mutate(tree: Tree, leaves: list[str], room: int) -> Tree:
    """Replaces a subtree, or nudges a constant."""
    if isinstance(tree, list) and random.random() < 0.8:
        place = random.randint(1, 2)
        return [*tree[:place], mutate(tree[place], leaves, room - 1), *tree[place + 1 :]]
    if isinstance(tree, str) and tree not in leaves:
        return f"{float(tree) + random.gauss(0, 0.3):.3f}"
    return grow(leaves, min(room, 2))


def written(tree: Tree) -> str:
    return tree if isinstance(tree, str) else "(" + " ".join(map(written, tree)) + ")"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path, help="where the champion is saved")
    parser.add_argument("--port", type=int, default=30002)
    parser.add_argument("--generations", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    random.seed(arguments.seed)

    with (
        socket.create_connection(("127.0.0.1", arguments.port)) as link,
        link.makefile("rw", encoding="utf-8") as server,
    ):

        def ask(line: str) -> str:
            print(line, file=server, flush=True)
            answer = server.readline()
            if answer.startswith("error"):
                raise SystemExit(answer)
            return answer

        def parent() -> Genome:
            return max(random.sample(scored, 3), key=lambda it: it[0])[1]

        def child() -> Genome:
            """Each tree is from one of two parents, and about one is mutated."""
            pairs = zip(parent(), parent(), strict=True)
            trees = [random.choice(pair) for pair in pairs]
            return [mutate(it, leaves, DEEPEST) if random.random() < 1 / len(trees) else it for it in trees]

        body = json.loads(ask("describe"))
        leaves = body["sensors"]
        offspring = [[grow(leaves, 2) for _ in body["effectors"]] for _ in range(SIZE)]
        for _ in range(arguments.generations):
            scored = [(float(ask(written(genome))), genome) for genome in offspring]
            score, best = max(scored, key=lambda it: it[0])
            offspring = [best, *(child() for _ in range(SIZE - 1))]
        arguments.output.write_text(ask(f"champion {written(best)}"), encoding="utf-8")
        print(score)


if __name__ == "__main__":
    main()
