# The runner: devices, buffers, checking and timing, in a worker process.

commit_header = vcs_tag(input: 'commit.h.in', output: 'commit.h', fallback: 'unknown',
                        command: [commit_script])

runner_sources = files(
  '../status.c', '../support/statistics.c',
  'architecture.c', 'backend_host.c', 'buffers.c', 'calls.c', 'catalog.c', 'checks.c', 'cost.c', 'describe.c',
  'diagnosis.c', 'forecast.c', 'host.c', 'process.c', 'protocol.c', 'runner.c', 'samples.c', 'selftest.c',
  'sensors.c', 'timing.c', 'trial.c', 'worker.c',
)
if have_cuda
  runner_sources += [files('backend_cuda.c'), portable_nvcc.process('stream_tools.cu')]
else
  runner_sources += files('backend_no_cuda.c')
endif

runner_dependencies = [kernels_dep, reference_dep, cjson_dep, dependency('dl')]
runner_library = static_library('runner', runner_sources, commit_header, include_directories: '..',
                                dependencies: runner_dependencies)
runner_dep = declare_dependency(link_with: runner_library, include_directories: '..',
                                dependencies: runner_dependencies)
