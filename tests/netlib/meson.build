# Netlib's own testers as outside judges. Where they are not installed these tests are skipped.

multiarch = run_command(cc.cmd_array(), '-print-multiarch', check: false).stdout().strip()
judge = find_program('judge.sh')
testers = '/usr/lib' / multiarch / 'blas/xblat3'
judge_arguments = [testers + 's', netlib_adapter]

foreach variant : ['classic.auto', 'auto', 'naive', 'openblas']
  test('netlib-host-' + variant, judge, suite: 'netlib', timeout: 120,
       args: [judge_arguments, 'host', variant, '0', '1', '2', '9', '33'])
endforeach

foreach name, variant : {'classic.auto': 'classic.auto',
                         'classic.tex': 'gemm=classic.fast.tex.sw.edge',
                         'auto': 'auto',
                         'chain': 'trsm=chain',
                         'recursive': 'trsm=recursive'}
  test('netlib-gpu-' + name, with_gpu, suite: ['gpu', 'netlib'], is_parallel: false, timeout: 300,
       args: [judge.full_path(), judge_arguments, 'cuda', variant])
endforeach

# These decline on any GPU but Hopper.
foreach variant, op : {'split': 'gemm', 'split.fused': 'gemm', 'split.tma': 'gemm', 'chain.tensor': 'trsm'}
  test('netlib-gpu-' + variant, with_gpu, suite: ['gpu', 'netlib'], is_parallel: false, timeout: 300,
       args: ['--arch=90', judge.full_path(), judge_arguments, 'cuda', op + '=' + variant])
endforeach

# The other three types. The emulator is slower at them, so it gets fewer sizes.
foreach type : ['d', 'c', 'z']
  arguments = [testers + type, netlib_adapter]
  foreach name, variant : {'auto': 'auto', 'naive': 'naive', 'openblas': 'openblas', 'simt-chain': 'gemm=simt,trsm=chain'}
    test('netlib-host-@0@-@1@'.format(type, name), judge, suite: 'netlib', timeout: 120,
         args: [arguments, 'host', variant, '0', '1', '9', '33'])
  endforeach
  foreach name, variant : {'auto': 'auto', 'simt-chain': 'gemm=simt,trsm=chain'}
    test('netlib-gpu-@0@-@1@'.format(type, name), with_gpu, suite: ['gpu', 'netlib'], is_parallel: false, timeout: 300,
         args: [judge.full_path(), arguments, 'cuda', variant])
  endforeach
endforeach
test('netlib-gpu-d-tensor', with_gpu, suite: ['gpu', 'netlib'], is_parallel: false, timeout: 300,
     args: ['--arch=90', judge.full_path(), testers + 'd', netlib_adapter, 'cuda', 'gemm=tensor'])

foreach type : ['d', 'z']
  arguments = [testers + type, netlib_adapter]
  test('netlib-host-@0@-residue'.format(type), judge, suite: 'netlib', timeout: 300,
       args: [arguments, 'host', 'gemm=residue', '0', '3'])
  test('netlib-gpu-@0@-residue'.format(type), with_gpu, suite: ['gpu', 'netlib'], is_parallel: false, timeout: 300,
       args: [judge.full_path(), arguments, 'cuda', 'gemm=residue'])
endforeach

test('netlib-refusals', find_program('refusals.sh'), suite: 'netlib', args: [judge.full_path(), judge_arguments])
