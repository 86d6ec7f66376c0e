# libtilemark. Without CUDA it still checks arguments, and then says that it cannot run.

library_calls = files('calls.c', 'arguments.c', 'tuning.c')
exports = files('exports.map')
libtilemark = shared_library(
  'tilemark', library_calls, have_cuda ? portable_nvcc.process('target_cuda.cu') : 'target_none.c',
  dependencies: kernels_dep, version: '1.1.0', install: true, link_depends: exports,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map')

install_headers('../kernels/tilemark.h')
import('pkgconfig').generate(name: 'tilemark', description: 'GEMM and TRSM on NVIDIA GPUs',
                             libraries: ['-L${libdir}', '-ltilemark'])
