# Everything in front of the runner, and the program.

harness_sources = files(
  'support/files.c', 'support/json.c', 'support/lookup.c', 'support/memory.c', 'support/text.c',
  'config/builtin.c', 'config/grid.c', 'config/keys.c', 'config/lineup.c', 'config/suite.c',
  'config/thresholds.c', 'config/values.c',
  'results/fields.c', 'results/journal.c', 'results/query.c', 'results/read.c', 'results/write.c',
  'judge/baseline.c', 'judge/comparison.c', 'judge/limits.c', 'judge/verdict.c',
  'output/comparison_view.c', 'output/csv.c', 'output/document.c', 'output/exports.c', 'output/formats.c',
  'output/junit.c', 'output/markdown.c', 'output/plain.c', 'output/result_view.c', 'output/verdict_view.c',
  'output/html.c', 'output/xml.c',
  'charts/family.c', 'charts/kinds.c', 'charts/roofline.c', 'charts/scale.c', 'charts/svg.c',
)
command_sources = files(
  'cli/flags.c', 'cli/list.c', 'cli/merge.c', 'cli/options.c', 'cli/plan.c', 'cli/progress.c', 'cli/prospects.c',
  'cli/recorder.c', 'cli/resume.c', 'cli/run.c', 'cli/saved.c',
)

harness_library = static_library('harness', harness_sources, command_sources, dependencies: runner_dep)
harness_dep = declare_dependency(link_with: harness_library, dependencies: runner_dep)

tilemark = executable('tilemark', 'cli/main.c', commit_header, include_directories: 'runner',
                      c_args: '-DTILEMARK_VERSION="@0@"'.format(meson.project_version()),
                      dependencies: harness_dep)

# Meson builds a program in the folder that declares it. This link makes it build/tilemark.
run_command('ln', '-sfn', 'harness/tilemark', meson.project_build_root() / 'tilemark', check: true)
alias_target('tilemark', tilemark)
