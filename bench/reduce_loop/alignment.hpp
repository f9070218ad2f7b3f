// Aligned DNA sequences, and the FASTA files that hold them.
#pragma once

#include <stratbench/bench/harness/axis.hpp>

#include <cstdint>
#include <vector>

namespace stratbench::f84 {

/// The bases that a symbol may stand for: A is bit 0, then C, G and T.
using BaseSet = std::uint8_t;
inline constexpr BaseSet kAnyBase = 0b1111;
inline constexpr BaseSet kPurines = 0b0101;
inline constexpr BaseSet kPyrimidines = 0b1010;
inline constexpr int kBaseSets = 16;

using Sequence = std::vector<BaseSet>;

/// Two or more sequences of one length, which is not zero.
using Alignment = std::vector<Sequence>;

/// Throws BadInput, with the record and the cause.
Alignment parse_fasta(const bench::Input& input);

}  // namespace stratbench::f84
