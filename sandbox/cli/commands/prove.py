"""`stealthlab prove`."""

from functools import partial
from typing import TYPE_CHECKING

from stealthlab.sandbox.cli.options import OptionalPath
from stealthlab.sandbox.cli.progress import MEASURING_SLACK, working
from stealthlab.sandbox.cli.tables import console, print_json, print_title, print_verdict, table

if TYPE_CHECKING:
    from stealthlab.planner.results.summary import Summary


def prove(level: str, /, *, out: OptionalPath = None, json: bool = False) -> None:
    """Prove whether a level can be done unseen, and clean, and find how tight it is.

    Args:
        level: A level file, a map, a bundled level's name, or a folder of saved results.
        out: A folder for the verdict, its picture, and the unseen playthroughs that were found.
        json: Print the verdict as JSON, and nothing else.
    """
    from stealthlab.planner.proof.prove import prove, prove_analysed
    from stealthlab.planner.proof.summary import FILES, summarize_proof
    from stealthlab.planner.results.files import TREES, load_results
    from stealthlab.planner.results.saving import ResultKind
    from stealthlab.sandbox.cli.feedback import check_results_out, compile_if_cold, opened, remark
    from stealthlab.sandbox.warmup import kernels_for

    source = opened(level)
    if out:
        from stealthlab.sandbox.export.answers import PROOF_PICTURE, save_proof_with_picture

        check_results_out(out, source, (*FILES, PROOF_PICTURE), ResultKind.PROVE)
    compile_if_cold(kernels_for(source.level_file.level))
    with source.placing_refusals(), working("Proving whether it can be done unseen") as stage:
        saved = source.results if source.results and (source.results / TREES).exists() else None
        work = partial(prove_analysed, load_results(saved)[1]) if saved else partial(prove, source.level_file.level)
        summary = summarize_proof(proof := work(on_verdict=lambda _: stage(MEASURING_SLACK)))
        if out:
            stage("Drawing the picture")
            save_proof_with_picture(out, source, proof)
    if json:
        print_json(summary)
    else:
        _print_proof(summary)
    if out:
        remark(f"The verdict{', the unseen playthroughs' * bool(proof.witness)} and the picture are in {out}.")


def _print_proof(summary: "Summary") -> None:
    from stealthlab.sandbox.wording.proof import (
        LEG_HEADINGS,
        ORDER_HEADINGS,
        TIGHT_HEADINGS,
        fewest_line,
        leg_rows,
        order_rows,
        tight_rows,
    )

    out = console()
    print_title(out, summary["level"], summary["unplayed"])
    print_verdict(out, summary)
    if fewest_line(summary) and (rows := order_rows(summary)):
        out.print("\nThe order of play", style="bold")
        out.print(table(ORDER_HEADINGS, rows, (0, 1)))
    if summary["legs"]:
        out.print("\nThe slack of each leg, by itself", style="bold")
        out.print(table(LEG_HEADINGS, leg_rows(summary), (1, 2)))
    if summary["tight_places"]:
        out.print(
            f"\nThe tightest places on {'the safest' if summary['legs'] or summary['verbs'] else 'that'} route",
            style="bold",
        )
        out.print(table(TIGHT_HEADINGS, tight_rows(summary), (0, 2)))
    out.print(f"\nThe proof took {summary['seconds']:.2f} s.", style="dim")
