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
  nvcc_path = run_command('realpath', nvcc.full_path(), check: true).stdout().strip()
  toolkit = import('fs').parent(import('fs').parent(nvcc_path))
  toolkit_libraries = [toolkit / 'lib64', toolkit / 'lib']
  cublas_dep = cc.find_library('cublas', dirs: toolkit_libraries)
  cuda_dep = declare_dependency(
    compile_args: ['-idirafter', toolkit / 'include'],
    dependencies: [cc.find_library('cudart_static', dirs: toolkit_libraries),
                   cc.find_library('rt'), dependency('dl'), threads_dep])

  nvcc_arguments = ['-O3', '-std=c++17', '-Xcompiler=-fPIC,-Wall,-Wextra', '-Xfatbin=-compress-all',
                    '-Xptxas=-warn-spills', '-I' + meson.current_source_dir(),
                    '-I' + meson.project_source_root() / 'kernels',
                    '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@']
  if get_option('werror')
    nvcc_arguments += ['-Werror=all-warnings']
  endif

  gencode = ['-gencode=arch=compute_@0@,code=compute_@0@'.format(architectures[-1])]
  foreach architecture : architectures
    gencode += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
  endforeach

  # Each turns .cu files into objects: `portable_nvcc.process(files)` is a source of any target.
  portable_nvcc = generator(nvcc, output: '@PLAINNAME@.o', depfile: '@PLAINNAME@.d',
                            arguments: nvcc_arguments + gencode + '@EXTRA_ARGS@')
  hopper_nvcc = generator(nvcc, output: '@PLAINNAME@.o', depfile: '@PLAINNAME@.d',
                          arguments: nvcc_arguments + '-gencode=arch=compute_90a,code=sm_90a')
endif
