"""What `stealthlab prove` does."""

import sys
from pathlib import Path

from stealthlab.planner.proof.answers import Proof, Stealth
from stealthlab.planner.proof.files import FILES, save_proof
from stealthlab.planner.proof.prove import prove, prove_analysed
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.planner.results.files import TREES, load_results
from stealthlab.planner.results.saving import ResultKind, check_results_folder, summary_json
from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.cli.feedback import compile_if_cold, opened, remark, warn_of_background
from stealthlab.sandbox.cli.report import print_title
from stealthlab.sandbox.cli.tables import console, table
from stealthlab.sandbox.inputs import protect_inputs
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.warmup import Kernels
from stealthlab.sandbox.wording.proof import TIGHT_HEADINGS, slack_line, tight_rows, verdict_detail, verdict_title

PICTURE = "proof.png"
COLOURS = {Stealth.POSSIBLE: "green", Stealth.IMPOSSIBLE: "red", Stealth.UNDECIDED: "yellow"}


def prove_level(target: str, out: Path | None, as_json: bool) -> None:
    source = opened(target)
    if out:
        check_results_folder(out, source.level_file, (*FILES, PICTURE), ResultKind.PROVE)
        protect_inputs((out / name for name in (*FILES, PICTURE)), source)
        warn_of_background(source)
    compile_if_cold(Kernels.SEARCH)
    with source.placing_refusals(), console(stderr=True).status("Sweeping"):
        saved = source.results if source.results and (source.results / TREES).exists() else None
        proof = prove_analysed(load_results(saved)[1]) if saved else prove(source.level_file.level)
    summary = summarize_proof(proof)
    if out:
        save_proof(out, source.level_file, proof, {PICTURE: _picture(source, proof)})
    if as_json:
        sys.stdout.write(summary_json(summary))
    else:
        _print_verdict(summary)
    if out:
        remark(f"The verdict{', the unseen playthroughs' * bool(proof.witness)} and the picture are in {out}.")


def _picture(source: Source, proof: Proof) -> bytes:
    from stealthlab.sandbox.draw.scene import Painter
    from stealthlab.sandbox.export.proof_picture import proof_png

    return proof_png(Painter(source.level_file.level, source.folder), proof)


def _print_verdict(summary: Summary) -> None:
    out = console()
    print_title(out, summary["level"], summary["unplayed"])
    out.print(f"\n{verdict_title(summary)}.", style=f"bold {COLOURS[summary['stealth']]}")
    out.print(verdict_detail(summary), soft_wrap=True)
    if line := slack_line(summary):
        out.print(line, soft_wrap=True)
    if summary["tight_places"]:
        rows = table(*TIGHT_HEADINGS, numbers=(0, 2))
        for row in tight_rows(summary):
            rows.add_row(*row)
        out.print("\nThe tightest places on that route", style="bold")
        out.print(rows)
    out.print(f"\nThe proof took {summary['seconds']:.2f} s.", style="dim")
