# Unit tests of the harness, and end-to-end tests that drive the program on the host.

test('harness units', executable('test_harness', 'unit.c', 'unit_config.c', 'unit_support.c',
                                 dependencies: [harness_dep, cmocka_dep]))

harness_plugin = shared_module('harness_plugin', 'plugin.c', include_directories: kernels_include)
harness_environment = {
  'TILEMARK': tilemark.full_path(),
  'TILEMARK_TEST_PLUGIN': harness_plugin.full_path(),
  'PYTHONDONTWRITEBYTECODE': '1',
}
foreach topic : ['run', 'extras', 'saving', 'gate', 'outputs', 'host_time', 'names', 'plans', 'calls', 'import', 'sweeps',
                 'compare', 'folders', 'trend', 'slurm', 'browser']
  test('harness ' + topic, find_program('python3'), args: files('test_' + topic + '.py'), env: harness_environment,
       depends: [tilemark, harness_plugin], suite: topic == 'browser' ? 'browser' : [], timeout: 180)
endforeach

awkward_plugin = shared_module('awkward_plugin', 'awkward_plugin.c', include_directories: kernels_include)
test('harness verdicts', find_program('python3'), args: files('test_verdicts.py'), depends: [tilemark, awkward_plugin],
     env: harness_environment + {'TILEMARK_TEST_PLUGIN': awkward_plugin.full_path()}, timeout: 180)

if have_cuda
  subdir('mock_driver')
  test('harness driver', find_program('python3'), args: files('test_driver.py'), depends: [tilemark, mock_driver],
       env: harness_environment + {'TILEMARK_MOCK_DRIVER': mock_driver.full_path()})
endif

# Debian's validator belongs to the system's Python.
test('harness schema', find_program('/usr/bin/python3', 'python3'), args: [files('test_schema.py'), schema],
     env: harness_environment, depends: tilemark, timeout: 180)

# The fuzz targets, on a fixed series of mutations of the stored samples. tests/fuzz/fuzz.sh searches for new ones.
foreach reader, sample : {'config': 'config.json', 'result': 'result-format-1.json'}
  replay = executable('replay_' + reader, '../fuzz/replay.c', '../fuzz' / reader + '.c', dependencies: harness_dep)
  test('harness fuzz replay of the ' + reader + ' reader', replay, args: files('fixtures' / sample), timeout: 120)
endforeach
