"""The benchmark's runs as an Inspect AI task: the same stand-in, with its output logged and marked."""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import pattern
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import subprocess


@solver
def stand_in(events: str) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        result = await subprocess(["cat", events])
        state.output = ModelOutput.from_content("stand-in", result.stdout)
        return state

    return solve


@task
def runs(events: str, count: int) -> Task:
    return Task(
        dataset=[Sample(input=f"Explain program {n}.", target="7") for n in range(count)],
        solver=stand_in(events),
        scorer=pattern(r"tries (\d) times"),
    )
