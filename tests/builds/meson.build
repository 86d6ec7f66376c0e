# Two builds in one run, and what a result says of its plug-ins.

test('builds statistics', executable('test_match', 'test_match.c', dependencies: [runner_dep, cmocka_dep]), timeout: 120)
test('builds rematch', executable('test_rematch', 'test_rematch.c', dependencies: [harness_dep, cmocka_dep]))

# As two checkouts would make them: with the same symbols and the same soname.
builds = {}
foreach name, arguments : {'quick': ['-DPACE_US=200'], 'slow': ['-DPACE_US=600'], 'choosy': ['-DPACE_US=200', '-DCHOOSY'],
                           'plain': ['-DPACE_US=200', '-fvisibility=hidden']}
  builds += {name: shared_module(name, 'paced_plugin.cpp', cpp_args: arguments, link_args: '-Wl,-soname,libpaced.so',
                                 include_directories: kernels_include)}
endforeach
# A build that takes its pace from a library beside it.
pace_library = shared_library('pace', 'pace_library.c', c_args: '-DPACE_US=200')
builds += {'quick_library': pace_library,
           'slow_library': shared_module('slow_pace', 'pace_library.c', c_args: '-DPACE_US=600',
                                         link_args: '-Wl,-soname,libpace.so'),
           'linked': shared_module('linked', 'paced_plugin.cpp', link_with: pace_library,
                                   link_args: '-Wl,--disable-new-dtags,-rpath,$ORIGIN', include_directories: kernels_include)}

# Today's libtilemark and one with only the first release's functions, in front of OpenBLAS.
foreach name, script : {'library': '../../library/exports.map', 'first_library': 'first_release.map'}
  builds += {name: shared_module(name, link_whole: library_on_openblas, dependencies: variants_dep, link_depends: script,
                                 link_args: '-Wl,--version-script=' + meson.current_source_dir() / script)}
endforeach

builds += {'planted_on_host': shared_module('planted_on_host', 'planted_plugin.c', 'delay_host.c',
                                            include_directories: kernels_include, dependencies: dependency('dl'))}
builds_environment = harness_environment + {'PYTHONPATH': meson.project_source_root() / 'tests/harness'}
builds_needs = [tilemark, harness_plugin]
foreach name, target : builds
  builds_environment += {'BUILD_' + name.to_upper(): target.full_path()}
  builds_needs += target
endforeach
foreach topic : ['loading', 'against', 'verdicts', 'conditions']
  test('builds ' + topic, python, args: files('test_' + topic + '.py'), env: builds_environment, depends: builds_needs,
       timeout: 300)
endforeach
test('builds library', executable('test_library_plugin', 'test_library_plugin.c', '../runner/support.c',
                                  dependencies: [runner_dep, cmocka_dep]),
     env: builds_environment, depends: builds_needs)

if have_cuda
  planted = shared_module('planted', 'planted_plugin.c', portable_nvcc.process('delay_cuda.cu'),
                          include_directories: kernels_include, dependencies: cuda_dep, link_language: 'cpp',
                          link_args: '-Wl,--exclude-libs,ALL')
  test('builds unchanged on a GPU', with_gpu, suite: 'gpu', is_parallel: false, timeout: 120, depends: libtilemark,
       args: [tilemark, 'run', 'ci', '--plugin', 'old=' + libtilemark.full_path(), '--plugin',
              'new=' + libtilemark.full_path(), '--against', 'old', '--max-slowdown', '1%', '--json', '-'])
  test('builds planted on a GPU', with_gpu, suite: 'gpu', is_parallel: false, timeout: 300,
       args: [python.full_path(), files('count_alarms.py'), '--runs', '1', '--program', tilemark, '--library', libtilemark,
              '--plugin', planted])
endif
