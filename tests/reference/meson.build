test('reference', executable('test_reference', 'main.c', 'bench.c', 'data.c', 'extras.c', 'judging.c', 'precisions.c',
                             dependencies: [reference_dep, cmocka_dep]), timeout: 300)
