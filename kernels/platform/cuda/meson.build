# Finds the CUDA Toolkit and says how nvcc is called. Meson's own CUDA support is not used: before 1.4 it
# misses header changes, and its debug builds pass -G, which would make every timing meaningless.

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
have_cuda = nvcc.found()
architectures = get_option('architectures')
previous = 0
foreach architecture : architectures
  if architecture.to_int() <= previous or architecture.to_int() < 75
    error('-Darchitectures must ascend from 75 or later, as in 75,80,90: newer GPUs run the PTX of the last')
  endif
  previous = architecture.to_int()
endforeach
add_project_arguments('-DTILEMARK_HAVE_CUDA=@0@'.format(have_cuda.to_int()), language: ['c', 'cpp'])

cuda_dep = declare_dependency()
cublas_dep = declare_dependency()
if have_cuda
  search = run_command(find_program('python3'), toolkit_finder, nvcc.full_path(), check: false)
  if search.returncode() != 0
    error(search.stderr().strip())
  endif
  toolkit_includes = []
  toolkit_libraries = []
  foreach line : search.stdout().strip().split('\n')
    if line.startswith('release=')
      cuda_release = line.substring(8)
    elif line.startswith('include=')
      # Before the system's folders, which may hold another release's headers.
      toolkit_includes += '-isystem' + line.substring(8)
    else
      toolkit_libraries += line.substring(8)
    endif
  endforeach

  cublas_dep = []
  foreach name : ['cublas', 'cublasLt']
    cublas_dep += cc.find_library(name, dirs: toolkit_libraries, required: false)
    if not cublas_dep[-1].found() or not cc.has_header('cublas_v2.h', args: toolkit_includes)
      error(('@0@ is from CUDA @1@, and cuBLAS (lib@2@.so and its headers) is neither in its toolkit, nor in an HPC ' +
             'SDK\'s math_libs/@1@, nor in the system\'s folders. Install cuBLAS\'s development files, or build ' +
             'without the GPU by -Dcuda=disabled').format(nvcc.full_path(), cuda_release, name))
    endif
  endforeach
  cuda_dep = declare_dependency(
    compile_args: toolkit_includes,
    dependencies: [cc.find_library('cudart_static', dirs: toolkit_libraries),
                   cc.find_library('rt'), dependency('dl'), threads_dep])

  nvcc_arguments = ['-O3', '-std=c++17', '-Xcompiler=-fPIC,-Wall,-Wextra', '-Xfatbin=-compress-all',
                    '-I' + meson.current_source_dir(), '-I' + meson.project_source_root() / 'kernels',
                    '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@']
  spill_warning = '-Xptxas=-warn-spills'
  # Hopper's kernels are fitted to the registers that 13.0 gives them. With 12.4, two spill a few.
  hopper_spill_warning = cuda_release.version_compare('>=13.0') ? spill_warning : []
  if get_option('werror')
    nvcc_arguments += ['-Werror=all-warnings']
  endif

  gencode = ['-gencode=arch=compute_@0@,code=compute_@0@'.format(architectures[-1])]
  foreach architecture : architectures
    gencode += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
  endforeach

  # Each turns .cu files into objects: `portable_nvcc.process(files)` is a source of any target.
  portable_nvcc = generator(nvcc, output: '@PLAINNAME@.o', depfile: '@PLAINNAME@.d',
                            arguments: nvcc_arguments + spill_warning + gencode + '@EXTRA_ARGS@')
  hopper_nvcc = generator(nvcc, output: '@PLAINNAME@.o', depfile: '@PLAINNAME@.d',
                          arguments: nvcc_arguments + hopper_spill_warning + '-gencode=arch=compute_90a,code=sm_90a')
  # With -arch=compute_75, it does ahead of time what Hopper's driver would do with that PTX. Only tests run such
  # code, and never time it, so it may spill.
  older_ptx_nvcc = generator(nvcc, output: '@PLAINNAME@.o', depfile: '@PLAINNAME@.d',
                             arguments: nvcc_arguments + '@EXTRA_ARGS@' + '-code=sm_90')
endif
