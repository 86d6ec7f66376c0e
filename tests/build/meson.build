# Tests of the build itself. They need its tools, so a bundle skips the suite.

test('header-rebuilds', find_program('header_rebuilds.sh'), suite: 'build', timeout: 300,
     args: [meson.project_source_root(), '-Darchitectures=' + architectures[0],
            '-Dcuda=' + (have_cuda ? 'enabled' : 'disabled')])

test('install', python, suite: 'build', timeout: 180, args: [files('test_install.py'), meson.project_build_root()],
     depends: [tilemark, tilemark_in_python, libtilemark, man_page, completion, schema])

test('layers', python, suite: 'build',
     args: [files('test_layers.py'), reference_library, runner_library, harness_library])

test('toolkits', python, suite: 'build', timeout: 180, args: files('test_toolkits.py'))

test('commit', find_program('commit.sh'), suite: 'build', args: commit_script.full_path())

if have_cuda
  test('classic-ptx', python, suite: 'build', timeout: 300,
       args: [files('classic_ptx.py'), nvcc.full_path(), meson.project_source_root() / 'kernels'])
endif
test('bundle runner', find_program('run_tests.sh'))
