# libtilemark. Without CUDA it still checks arguments, and then says that it cannot run.

library_calls = files('calls.c', 'arguments.c', 'tuning.c')
exports = files('exports.map')
libtilemark = shared_library(
  'tilemark', library_calls, have_cuda ? portable_nvcc.process('target_cuda.cu') : 'target_none.c',
  dependencies: kernels_dep, version: '1.1.0', install: true, link_depends: exports,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map')

# The layer that `record` and `exec` put in front of cuBLAS. It goes into other people's programs, so it links with
# nothing that they might bring in another version, and has no sanitizer.
preload = shared_library(
  'tilemark-preload', 'arguments.c', 'preload/call.c', 'preload/counting.c', 'preload/cublas.c', 'preload/cublas_time.c',
  'preload/cublaslt.c', 'preload/driver.c', 'preload/originals.c', 'preload/route.c', 'preload/workspace.c',
  include_directories: kernels_include, dependencies: [math_dep, threads_dep, dependency('dl')],
  override_options: ['b_sanitize=none'], install: true, link_depends: 'preload/exports.map',
  link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'preload/exports.map',
              '-Wl,--enable-new-dtags,-rpath,$ORIGIN'])

install_headers('../kernels/tilemark.h')
import('pkgconfig').generate(name: 'tilemark', description: 'GEMM and TRSM on NVIDIA GPUs',
                             libraries: ['-L${libdir}', '-ltilemark'])
