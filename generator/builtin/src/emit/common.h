// The kernels of ulpwise {version}, printed by `ulpgen emit --language {language}`. Do not edit.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// ulpwise_accurate_NAME_TYPE gives the same bits as ulpwise::accurate::NAME does on a CPU, apart from the sign and
// payload of a NaN. So does ulpwise_nearest_NAME_TYPE, which is correctly rounded. ulpwise_fast_NAME_TYPE has a looser
// bound on a stated range.
