faulty_plugin = shared_module('faulty_plugin', 'kernel.c', 'mistakes.c', 'plugin.c', dependencies: reference_dep)
test('conformance', python, args: files('test_conformance.py'), depends: [tilemark, faulty_plugin], timeout: 900,
     priority: 1, suite: 'conformance',
     env: harness_environment + {'TILEMARK_TEST_PLUGIN': faulty_plugin.full_path(),
                                 'PYTHONPATH': meson.project_source_root() / 'tests/harness'})

# The emulator takes some twenty minutes over the whole suite, so it gets a part.
conforms = ['run', 'conformance', '--variant', 'auto', '--json', '-', '--device']
test('auto conforms', tilemark, args: [conforms, 'host', '--shard', '1/40'], timeout: 600, suite: 'conformance')
test('auto conforms on a GPU', with_gpu, args: [tilemark, conforms, 'cuda', '--require', 'auto'], suite: 'gpu',
     is_parallel: false, timeout: 300)
