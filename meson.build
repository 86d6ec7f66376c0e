project('tilemark', 'c', 'cpp',
        version: '0.1.0',
        meson_version: '>=1.0.1',
        default_options: ['buildtype=release', 'c_std=c11', 'cpp_std=c++17', 'warning_level=2'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', language: 'c')

math_dep = cc.find_library('m')
threads_dep = dependency('threads')
openblas_dep = dependency('openblas', include_type: 'system')
cjson_dep = dependency('libcjson', include_type: 'system')
md_dep = dependency('libmd', include_type: 'system')

data_folder = get_option('datadir') / 'tilemark'
commit_script = find_program('tools/commit.sh')
meson.add_dist_script(commit_script, '--stamp')
toolkit_finder = files('tools/find_toolkit.py')

subdir('kernels/platform/cuda')
subdir('kernels')
subdir('library')
subdir('reference')
subdir('harness')
subdir('data')
subdir('tests')

summary('Devices', have_cuda ? 'cuda @0@ (sm_@1@) and host'.format(cuda_release, ', sm_'.join(architectures))
                             : 'host only: built without nvcc')
