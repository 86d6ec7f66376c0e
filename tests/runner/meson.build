emulated_screen = static_library('emulated_screen', 'emulated_screen.cpp', dependencies: [runner_dep, emulator_dep])
test_runner = executable('test_runner', 'main.c', 'audition.c', 'causes.c', 'faults.c', 'figures.c', 'host_time.c',
                         'later_calls.c', 'plugins.c', 'properties.c', 'screen.c', 'support.c', 'timing.c',
                         link_with: emulated_screen, dependencies: [runner_dep, cmocka_dep])

host_plugin = shared_module('host_plugin', '../../examples/host_plugin.c', name_prefix: '',
                            include_directories: kernels_include)
plugins = {'HOST_PLUGIN': host_plugin,
           'VERSION_1_PLUGIN': shared_module('version_1_plugin', 'version_1_plugin.c', name_prefix: '')}
if have_cuda
  # As a user builds it: one nvcc command, with nothing of the project's but the public header.
  plugins += {'CUDA_PLUGIN': custom_target(
    input: '../../examples/cuda_plugin.cu', output: 'cuda_plugin.so', depend_files: '../../kernels/tilemark.h',
    command: [nvcc, '-O3', gencode, '-shared', '-Xcompiler', '-fPIC', '-I' + meson.project_source_root() / 'kernels',
              '@INPUT@', '-o', '@OUTPUT@'], build_by_default: true)}
endif
plugin_paths = environment()
plugin_targets = []
foreach variable, target : plugins
  plugin_paths.set(variable, target.full_path())
  plugin_targets += target
endforeach

foreach group : ['audition', 'causes', 'faults', 'figures', 'host-time', 'later-calls', 'plug-ins', 'properties',
                 'screen', 'selftest', 'timing']
  test('runner ' + group, test_runner, args: [group, 'host'], env: plugin_paths, depends: plugin_targets, timeout: 600)
endforeach
foreach group : ['plug-ins', 'properties', 'screen', 'selftest', 'timing']
  test('runner ' + group + ' on a GPU', test_runner, args: [group, 'cuda'], env: plugin_paths, depends: plugin_targets,
       suite: 'gpu', is_parallel: false, timeout: 600)
endforeach

# Every variant on the small pitfalls. As sm_90, the emulator runs the Hopper kernels too.
pitfalls = ['run', files('../../configs/pitfalls-small.json', '../../configs/pitfalls-batched.json'),
            '--timing', 'none', '--json', '-']
test('small pitfalls', tilemark, args: pitfalls + ['--device', 'host', '--as-arch', '90'], timeout: 600)
test('small pitfalls on a GPU', with_gpu, args: [tilemark, pitfalls, '--device', 'cuda'], suite: 'gpu',
     is_parallel: false, timeout: 600)
