"""Work that numba does for any function, and that ours do not need. Only `engine.jit.kernels` uses this."""

from graphlib import TopologicalSorter
from types import SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.untyped_passes import IRProcessing

from stealthlab.engine.jit.pruning import FoldFalseMembers


class _KernelLibrary(JITCodeLibrary):
    """Optimised once, whole. numba's two earlier rounds are there to prune reference counts, and kernels have none."""

    def finalize(self) -> None:
        """Link each part once. Callers come first, since the linker drops a function that nothing calls yet."""
        callees: dict[Any, Any] = {}
        waiting = list(self._linking_libraries)
        for library in waiting:
            if library not in callees:
                callees[library] = library._linking_libraries if isinstance(library, _PartLibrary) else ()
                waiting += callees[library]
        self._linking_libraries: list[Any] = [*TopologicalSorter(callees).static_order()][::-1]
        super().finalize()

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        # A callee that is private can drop the arguments that it does not use. A tuple of tables is hundreds of them.
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _PartLibrary(_KernelLibrary):
    """Code that only runs as part of a kernel, so only the kernel's copy is optimised and turned into machine code."""

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def finalize(self) -> None:
        self._finalized = True


class Pipeline(Compiler):
    def define_pipelines(self) -> Any:
        (passes,) = super().define_pipelines()
        passes.add_pass_after(FoldFalseMembers, IRProcessing)
        passes.finalize()
        return [passes]

    def compile_extra(self, function: Any) -> Any:
        kind = _PartLibrary if self.state.flags.no_cpython_wrapper else _KernelLibrary
        self.state.library = kind(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)
