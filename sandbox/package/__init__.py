"""Playtest a stealth or combat level before any person does.

Each name is imported when it is first used. `__init__.pyi` lists the same names for type checkers.
"""

from importlib import import_module

_NAMES = {
    "assets": "bundled_levels",
    "engine.director.director": "Director",
    "engine.director.messages": "Down Hit InfectedReport Kill PlaceLoot Remove Snapshot Spawn SurvivorReport Vomit",
    "engine.errors": "InputError",
    "engine.level.file": "LevelFile",
    "planner.executors.cluster": "cluster_at",
    "planner.search.batch": "Stop",
    "sandbox.api.levels": "generate load_arena load_level",
    "sandbox.api.playtests": "Playtests playtests",
    "sandbox.api.runs": "Baselines RunComparison Runs RunSweep baselines compare_runs direct sweep_runs",
    "sandbox.api.searches": "Analysis Proof Routes analyze load_results prove routes",
    "sandbox.api.studies": "Checks Comparison Ranking Styles Sweep analyze_styles check compare guards sweep",
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
