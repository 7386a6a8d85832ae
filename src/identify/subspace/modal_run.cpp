#include "identify/subspace/modal_run.hpp"

#include <algorithm>

namespace robsid::subspace {
namespace {

/// Gathers `count` lines of each block, which `first_line` finds in the run.
Matrix collect(const ModalForm& form, const Records& records, Index count, const auto& first_line) {
  Matrix all = Matrix::Zero(count, records.rows());
  Panel lines(form.G.cols() + form.order());
  ModalRun pass(form, records, lines.data());
  for (Index run = 0; run < std::ssize(records.runs); ++run) {
    pass.start(run);
    for_each_block(records.runs[run], [&](Range rows) {
      pass.advance(rows);
      for (Index line = 0; line < count; ++line) {
        std::copy_n(first_line(pass) + line * kBlock, rows.size(), &all(line, rows.begin));
      }
    });
  }
  return all;
}

}  // namespace

ModalRun::ModalRun(const ModalForm& form, const Records& records, double* lines)
    : form_(form),
      records_(records),
      states_(lines),
      channels_(lines + form.order() * kBlock),
      drive_(form.order()),
      residuals_(form.C.rows()),
      seen_(form.C.rows()) {
  std::fill_n(spare_.data(), kBlock, 0.0);
  std::fill_n(lines, (form.G.cols() + form.order()) * kBlock, 0.0);
  std::fill_n(residuals_.data(), form.C.rows() * kBlock, 0.0);
  if (form.wiring.offset) std::fill_n(channels_, kBlock, 1.0);
  Index at = 0;
  for (const Section& section : form.sections) {
    filters_.push_back(filter(section, lines + at * kBlock));
    for (Index k = 0; k < section.size; ++k) filters_.back().in[k] = drive_.line(at++);
  }
}

SectionFilter ModalRun::filter(const Section& section, double* out) {
  return {.in = {spare_.data(), spare_.data()},
          .out = {out, section.size == 2 ? out + kBlock : spare_.line(1)},
          .keep = 1 - section.alpha,
          .beta = section.beta,
          .state = {0, 0}};
}

void ModalRun::start(Index run) {
  run_ = records_.runs[run];
  Index at = 0;
  for (std::size_t index = 0; index < filters_.size(); ++index) {
    for (Index k = 0; k < form_.sections[index].size; ++k, ++at) {
      filters_[index].state[k] = run < form_.starts.rows() ? form_.starts(run, at) : 0;
    }
  }
}

void ModalRun::advance(Range rows) {
  const Kernels& kernel = kernels();
  const Wiring& wiring = form_.wiring;
  const Index width = padded_width(rows.size());
  const Index outputs = form_.C.rows();
  for (Index input = 0; input < std::ssize(wiring.delay); ++input) {
    records_.copy_input(input, wiring.delay[input], run_, rows,
                        channels_ + (wiring.first_input() + input) * kBlock);
  }
  for (Index output = 0; output < outputs; ++output) {
    const double* read = &records_.outputs(output, rows.begin);
    std::copy_n(read, rows.size(), residuals_.line(output));
    if (wiring.one_step) {
      std::copy_n(read, rows.size(), channels_ + (wiring.first_output() + output) * kBlock);
    }
    std::copy_n(&records_.seen(output, rows.begin), rows.size(), seen_.line(output));
    std::fill(seen_.line(output) + rows.size(), seen_.line(output) + width, 0.0);
  }
  kernel.multiply(drive_.data(), form_.G.data(), form_.order(), channels_, form_.G.cols(), width);
  kernel.run_sections(filters_.data(), std::ssize(filters_), width);
  double* left = residuals_.data();
  kernel.residual(left, left, form_.C.data(), outputs, state(0), form_.order(), width);
  kernel.residual(left, left, form_.H.data(), outputs, channels_, form_.H.cols(), width);
}

Matrix residuals(const ModalForm& form, const Records& records) {
  return collect(form, records, form.C.rows(), [](ModalRun& pass) { return pass.residuals(); });
}

Matrix states_and_channels(const ModalForm& form, const Records& records) {
  return collect(form, records, form.G.cols() + form.order(),
                 [](ModalRun& pass) { return pass.state(0); });
}

}  // namespace robsid::subspace
