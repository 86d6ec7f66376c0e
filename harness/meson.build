# The runner with all that lies behind it; everything in front of it; and the program.

commit_header = vcs_tag(input: 'commit.h.in', output: 'commit.h', fallback: 'unknown', command: [commit_script])

subdir('variants')

runner_sources = files(
  'result.c', 'settings.c',
  'support/statistics.c',
  'device/architecture.c', 'device/backend_host.c', 'device/host.c', 'device/posing.c', 'device/sensors.c',
  'causes/cause.c', 'causes/contest.c', 'causes/evidence.c', 'causes/fit.c', 'causes/location.c',
  'causes/misreadings.c', 'causes/operands.c', 'causes/roundings.c', 'causes/theory.c', 'causes/wrong_addresses.c',
  'trial/answers.c', 'trial/audition.c', 'trial/buffers.c', 'trial/burst.c', 'trial/calls.c', 'trial/checks.c',
  'trial/extrapolation.c', 'trial/follow_up.c', 'trial/host_time.c', 'trial/inputs.c', 'trial/inquest.c',
  'trial/match.c', 'trial/namesakes.c', 'trial/plain_call.c', 'trial/poison_trace.c', 'trial/policy.c', 'trial/rates.c',
  'trial/reasons.c', 'trial/regions.c', 'trial/sampler.c', 'trial/samples.c', 'trial/stray_writes.c', 'trial/timing.c',
  'trial/trial.c',
  'worker/protocol.c', 'worker/worker.c',
  'runner/describe.c', 'runner/duration.c', 'runner/process.c', 'runner/runner.c', 'runner/selftest.c',
)
if have_cuda
  runner_sources += [files('device/backend_cuda.c'), portable_nvcc.process('device/screen.cu', 'device/stream_tools.cu',
                                           extra_args: '-I' + meson.project_source_root() / 'reference')]
else
  runner_sources += files('device/backend_no_cuda.c')
endif

runner_dependencies = [variants_dep, cjson_dep, dependency('dl')]
runner_library = static_library('runner', runner_sources, commit_header, dependencies: runner_dependencies)
runner_dep = declare_dependency(link_with: runner_library, include_directories: '.',
                                dependencies: runner_dependencies)

harness_sources = files(
  'support/figures.c', 'support/files.c', 'support/globs.c', 'support/json.c', 'support/json_members.c',
  'support/lookup.c', 'support/memory.c', 'support/paths.c', 'support/text.c', 'support/wrap.c', 'support/xml.c',
  'config/builtin.c', 'config/cover.c', 'config/covering_array.c', 'config/grid.c', 'config/keys.c', 'config/lineup.c',
  'config/resolve.c', 'config/shipped.c', 'config/suite.c', 'config/thresholds.c', 'config/values.c',
  'import/bench.c', 'import/cublas_log.c', 'import/cublaslt_log.c', 'import/draft.c', 'import/import.c',
  'import/ledger_reader.c', 'import/lines.c', 'import/table.c', 'import/tally.c', 'import/tunableop.c',
  'import/types.c', 'import/write.c',
  'results/conditions.c', 'results/damage.c', 'results/fields.c', 'results/journal.c', 'results/query.c',
  'results/read.c', 'results/write.c',
  'judge/baseline.c', 'judge/builds.c', 'judge/caveats.c', 'judge/comparison.c', 'judge/digest.c', 'judge/excerpt.c',
  'judge/gate.c', 'judge/history.c', 'judge/names.c', 'judge/pool.c', 'judge/rules.c', 'judge/steps.c',
  'judge/suites.c', 'judge/trend.c', 'judge/verdict.c',
  'output/columns.c', 'output/comparison_data.c', 'output/comparison_view.c', 'output/conclusion_view.c',
  'output/csv.c', 'output/document.c', 'output/exports.c', 'output/formats.c', 'output/html.c', 'output/junit.c',
  'output/markdown.c', 'output/measures.c', 'output/page.c', 'output/page_assets.c', 'output/pair_view.c',
  'output/plain.c', 'output/program_view.c', 'output/report.c', 'output/result_view.c', 'output/standings.c',
  'output/sweep_view.c', 'output/trend_page.c', 'output/trend_view.c', 'output/verdict_view.c',
  'tuner/fit.c', 'tuner/regret.c', 'tuner/shortlist.c', 'tuner/timings.c',
  'charts/bar_choice.c', 'charts/bars.c', 'charts/canvas.c', 'charts/choice.c', 'charts/family.c',
  'charts/history_chart.c', 'charts/kinds.c', 'charts/marks.c', 'charts/roofline.c', 'charts/scale.c', 'charts/svg.c',
)
command_sources = files(
  'cli/agenda.c', 'cli/builds.c', 'cli/commands.c', 'cli/dry_run.c', 'cli/flags.c', 'cli/help.c', 'cli/import.c',
  'cli/inputs.c', 'cli/interpreter.c', 'cli/list.c', 'cli/merge.c', 'cli/notice.c', 'cli/options.c', 'cli/pasted.c',
  'cli/preflight.c', 'cli/preloading.c', 'cli/programs.c', 'cli/progress.c', 'cli/recorder.c', 'cli/rematch.c',
  'cli/resume.c',
  'cli/run.c', 'cli/saved.c', 'cli/setting_flags.c', 'cli/shard.c', 'cli/trend.c', 'cli/tune.c', 'cli/tuning.c',
)

# Relative paths, so that an installed tree can be moved.
installed_folders = []
foreach name, folder : {'DATA': data_folder, 'LIBRARIES': get_option('libdir')}
  from_program = run_command('realpath', '--canonicalize-missing', '--no-symlinks',
                             '--relative-to', get_option('prefix') / get_option('bindir'),
                             get_option('prefix') / folder, check: true).stdout().strip()
  installed_folders += '-DTILEMARK_INSTALLED_@0@="@1@"'.format(name, from_program)
endforeach

harness_library = static_library('harness', harness_sources, command_sources, dependencies: runner_dep,
                                 c_args: installed_folders)
harness_dep = declare_dependency(link_with: harness_library, dependencies: runner_dep)

# Installing drops the build's search paths, and the loader seldom knows where the CUDA Toolkit is.
library_folders = []
foreach folder : (have_cuda ? toolkit_libraries : []) + [openblas_dep.get_variable('libdir', default_value: '/usr/lib'),
                                                         cjson_dep.get_variable('libdir', default_value: '/usr/lib'),
                                                         md_dep.get_variable('libdir', default_value: '/usr/lib')]
  if not folder.startswith('/usr/lib') and import('fs').is_dir(folder)
    library_folders += folder
  endif
endforeach

version_argument = '-DTILEMARK_VERSION="@0@"'.format(meson.project_version())
tilemark = executable('tilemark', 'cli/main.c', commit_header, c_args: version_argument,
                      dependencies: harness_dep, install: true, install_rpath: ':'.join(library_folders))

# The same program, for Python to load. It comes before any framework, so if it brought the system's C++ library, one
# that needs conda's newer copy would get that instead.
tilemark_in_python = shared_library(
  'tilemark-python', 'cli/main.c', 'cli/hosted.c', commit_header, c_args: version_argument, dependencies: harness_dep,
  link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'cli/hosted.map',
              meson.get_compiler('cpp').get_supported_link_arguments('-static-libstdc++')],
  link_depends: 'cli/hosted.map', install: true, install_rpath: ':'.join(library_folders))

print_tables = executable('print_tables', 'cli/print_tables.c', dependencies: harness_dep)

# Meson builds a program in the folder that declares it. One link makes it build/tilemark, and others give it
# the configs and the Python package.
run_command('ln', '-sfn', 'harness/tilemark', meson.project_build_root() / 'tilemark', check: true)
foreach folder : ['configs', 'python']
  run_command('ln', '-sfn', meson.project_source_root() / folder, meson.current_build_dir() / folder, check: true)
endforeach
alias_target('tilemark', tilemark, tilemark_in_python)
