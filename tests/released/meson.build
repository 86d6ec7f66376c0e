# What was written for an earlier release still works. Each folder is named for that release's commit, and holds
# its header and a user's files, which never change.

released_include = include_directories('e569aa8')
released_plugin = shared_module('released_plugin', 'e569aa8/host_plugin.c', include_directories: released_include)
rebuilt_plugin = shared_module('rebuilt_plugin', 'e569aa8/host_plugin.c', include_directories: kernels_include)
test('released files', python, args: files('test_files.py'), depends: [tilemark, released_plugin, rebuilt_plugin],
     timeout: 120,
     env: harness_environment + {'TILEMARK_TEST_PLUGIN': released_plugin.full_path(),
                                 'TILEMARK_REBUILT_PLUGIN': rebuilt_plugin.full_path(),
                                 'PYTHONPATH': meson.project_source_root() / 'tests/harness'})

# Without a GPU, the library's own functions stand in front of OpenBLAS. Only they see today's header.
library_on_openblas = static_library('library_on_openblas', 'target_openblas.c', library_calls,
                                     include_directories: '../../library', dependencies: variants_dep)
foreach name, source : {'program': 'e569aa8/library_call.c', 'structure': 'structure.c'}
  # The released program leaves its buffers to the system.
  test('released ' + name,
       executable('released_' + name, source, include_directories: [released_include, 'mock_cuda'],
                  link_with: library_on_openblas, dependencies: math_dep),
       env: name == 'program' ? ['ASAN_OPTIONS=detect_leaks=0'] : [])
endforeach

if have_cuda
  on_gpu = executable('released_program_on_gpu', 'e569aa8/library_call.c', include_directories: released_include,
                      link_with: libtilemark, dependencies: [cuda_dep, math_dep])
  test('released program on a GPU', with_gpu, args: on_gpu, suite: 'gpu', is_parallel: false)
endif
test('released config on a GPU', with_gpu, suite: 'gpu', is_parallel: false, timeout: 120,
     args: [tilemark, 'run', files('e569aa8/ci-config.json'), '--json', '-'])
