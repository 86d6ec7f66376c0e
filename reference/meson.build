# Test data, the OpenBLAS oracle and error measures. Nothing here needs CUDA.

reference_dependencies = [openblas_dep, math_dep, threads_dep]
reference_library = static_library(
  'reference', 'checker.c', 'cholesky.c', 'dataset.c', 'equation.c', 'footprint.c', 'gemm.c', 'limit.c',
  'matrix.c', 'new_inputs.c', 'operation.c', 'oracle.c', 'pattern.c', 'precision.c', 'projection.c',
  'ratio.c', 'screen_setup.c', 'trsm.c',
  include_directories: kernels_include, dependencies: reference_dependencies)
reference_dep = declare_dependency(link_with: reference_library, dependencies: reference_dependencies,
                                   include_directories: [include_directories('.'), kernels_include])
