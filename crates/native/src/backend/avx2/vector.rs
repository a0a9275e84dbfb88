//! Instructions on 256-bit registers.

use iced_x86::Code::*;
use iced_x86::Register::{XMM15, YMM15};
use iced_x86::{Code, Instruction, MemoryOperand, Register};
use subproblem_planner::kernel::{Lane, Op, ShiftOp, Value, VectorOp};

use super::VECTOR_BYTES;
use super::assembler::{Assembled, Assembler};
use super::scalar::low;

fn half(register: Register) -> Register {
    Register::XMM0 + (register as u32 - Register::YMM0 as u32)
}

fn by_size(codes: [Code; 4], lane: Lane) -> Code {
    codes[lane.bytes().ilog2() as usize]
}

/// An operation's two operands in the order in which its instruction takes them.
fn ordered(op: VectorOp, lane: Lane, a: Value, b: Value) -> (Value, Value) {
    // Float minimums give their last operand on a tie or a NaN, and integers only have `>`.
    let swaps = match op {
        VectorOp::Min | VectorOp::Max => lane.is_float(),
        VectorOp::Less => !lane.is_float(),
        _ => op == VectorOp::AndNot,
    };
    if swaps { (b, a) } else { (a, b) }
}

/// The operand that an instruction can read straight from the stack.
pub fn memory_operand(op: &Op) -> Option<Value> {
    let &Op::Vector(op, lane, a, b) = op else {
        return None;
    };
    (a != b).then(|| ordered(op, lane, a, b).1)
}

/// An operation's instruction, and its predicate if it compares floats.
fn encoding(op: VectorOp, lane: Lane) -> (Code, Option<i32>) {
    // In the order of `Lane::ALL`.
    let codes = match op {
        VectorOp::Add => [
            VEX_Vpaddb_ymm_ymm_ymmm256,
            VEX_Vpaddw_ymm_ymm_ymmm256,
            VEX_Vpaddd_ymm_ymm_ymmm256,
            VEX_Vaddps_ymm_ymm_ymmm256,
            VEX_Vpaddq_ymm_ymm_ymmm256,
            VEX_Vaddpd_ymm_ymm_ymmm256,
        ],
        VectorOp::Subtract => [
            VEX_Vpsubb_ymm_ymm_ymmm256,
            VEX_Vpsubw_ymm_ymm_ymmm256,
            VEX_Vpsubd_ymm_ymm_ymmm256,
            VEX_Vsubps_ymm_ymm_ymmm256,
            VEX_Vpsubq_ymm_ymm_ymmm256,
            VEX_Vsubpd_ymm_ymm_ymmm256,
        ],
        VectorOp::Multiply => [
            INVALID,
            VEX_Vpmullw_ymm_ymm_ymmm256,
            VEX_Vpmulld_ymm_ymm_ymmm256,
            VEX_Vmulps_ymm_ymm_ymmm256,
            INVALID,
            VEX_Vmulpd_ymm_ymm_ymmm256,
        ],
        VectorOp::MultiplyHalves => [VEX_Vpmuludq_ymm_ymm_ymmm256; 6],
        VectorOp::Divide => [
            INVALID,
            INVALID,
            INVALID,
            VEX_Vdivps_ymm_ymm_ymmm256,
            INVALID,
            VEX_Vdivpd_ymm_ymm_ymmm256,
        ],
        VectorOp::Min => [
            VEX_Vpminsb_ymm_ymm_ymmm256,
            VEX_Vpminsw_ymm_ymm_ymmm256,
            VEX_Vpminsd_ymm_ymm_ymmm256,
            VEX_Vminps_ymm_ymm_ymmm256,
            INVALID,
            VEX_Vminpd_ymm_ymm_ymmm256,
        ],
        VectorOp::Max => [
            VEX_Vpmaxsb_ymm_ymm_ymmm256,
            VEX_Vpmaxsw_ymm_ymm_ymmm256,
            VEX_Vpmaxsd_ymm_ymm_ymmm256,
            VEX_Vmaxps_ymm_ymm_ymmm256,
            INVALID,
            VEX_Vmaxpd_ymm_ymm_ymmm256,
        ],
        VectorOp::MinUnsigned => [
            VEX_Vpminub_ymm_ymm_ymmm256,
            VEX_Vpminuw_ymm_ymm_ymmm256,
            VEX_Vpminud_ymm_ymm_ymmm256,
            INVALID,
            INVALID,
            INVALID,
        ],
        VectorOp::And => [VEX_Vpand_ymm_ymm_ymmm256; 6],
        VectorOp::AndNot => [VEX_Vpandn_ymm_ymm_ymmm256; 6],
        VectorOp::Or => [VEX_Vpor_ymm_ymm_ymmm256; 6],
        VectorOp::Xor => [VEX_Vpxor_ymm_ymm_ymmm256; 6],
        VectorOp::Less | VectorOp::LessOrEqual => [
            VEX_Vpcmpgtb_ymm_ymm_ymmm256,
            VEX_Vpcmpgtw_ymm_ymm_ymmm256,
            VEX_Vpcmpgtd_ymm_ymm_ymmm256,
            VEX_Vcmpps_ymm_ymm_ymmm256_imm8,
            VEX_Vpcmpgtq_ymm_ymm_ymmm256,
            VEX_Vcmppd_ymm_ymm_ymmm256_imm8,
        ],
        VectorOp::Equal => [
            VEX_Vpcmpeqb_ymm_ymm_ymmm256,
            VEX_Vpcmpeqw_ymm_ymm_ymmm256,
            VEX_Vpcmpeqd_ymm_ymm_ymmm256,
            VEX_Vcmpps_ymm_ymm_ymmm256_imm8,
            VEX_Vpcmpeqq_ymm_ymm_ymmm256,
            VEX_Vcmppd_ymm_ymm_ymmm256_imm8,
        ],
    };
    let predicate = [VectorOp::Equal, VectorOp::Less, VectorOp::LessOrEqual]
        .iter()
        .position(|&comparison| comparison == op);
    (
        codes[lane as usize],
        predicate
            .filter(|_| lane.is_float())
            .map(|predicate| predicate as i32),
    )
}

const BROADCASTS: [Code; 4] = [
    VEX_Vpbroadcastb_ymm_xmmm8,
    VEX_Vpbroadcastw_ymm_xmmm16,
    VEX_Vpbroadcastd_ymm_xmmm32,
    VEX_Vpbroadcastq_ymm_xmmm64,
];

const ABSOLUTES: [Code; 4] = [
    VEX_Vpabsb_ymm_ymmm256,
    VEX_Vpabsw_ymm_ymmm256,
    VEX_Vpabsd_ymm_ymmm256,
    INVALID,
];

impl Assembler<'_> {
    pub fn vector_instruction(&mut self, result: Value, op: &Op) -> Assembled {
        let instruction = match *op {
            Op::StoreVector(address, vector) => Instruction::with2(
                VEX_Vmovdqu_ymmm256_ymm,
                self.memory(address),
                self.register(vector),
            ),
            Op::StoreFirst(address, vector) => {
                let code = if address.lane.bytes() == 4 {
                    VEX_Vmovss_m32_xmm
                } else {
                    VEX_Vmovsd_m64_xmm
                };
                Instruction::with2(code, self.memory(address), half(self.register(vector)))
            }
            _ => return self.vector_value(self.register(result), op),
        };
        self.push(instruction)
    }

    fn vector_value(&mut self, to: Register, op: &Op) -> Assembled {
        let instruction = match *op {
            Op::Constant(bytes) if bytes.starts_with(&[0; VECTOR_BYTES]) => {
                Instruction::with3(VEX_Vpxor_ymm_ymm_ymmm256, to, to, to)
            }
            Op::Constant(bytes) => {
                let first_bytes = self.constant(std::array::from_fn(|at| bytes[at]));
                Instruction::with2(VEX_Vmovdqu_ymm_ymmm256, to, first_bytes)
            }
            Op::Splat(lane, value) => return self.splat(to, lane, self.register(value)),
            Op::LoadSplat(address) => {
                Instruction::with2(by_size(BROADCASTS, address.lane), to, self.memory(address))
            }
            Op::LoadVector(address) => {
                Instruction::with2(VEX_Vmovdqu_ymm_ymmm256, to, self.memory(address))
            }
            Op::Gather(lane, base, indexes) => {
                self.push(Instruction::with3(
                    VEX_Vpcmpeqd_ymm_ymm_ymmm256,
                    YMM15,
                    YMM15,
                    YMM15,
                ))?;
                self.push(Instruction::with3(VEX_Vpxor_ymm_ymm_ymmm256, to, to, to))?;
                let code = if lane.bytes() == 4 {
                    VEX_Vpgatherdd_ymm_vm32y_ymm
                } else {
                    VEX_Vpgatherqq_ymm_vm64y_ymm
                };
                Instruction::with3(
                    code,
                    to,
                    MemoryOperand::with_base_index_scale(
                        self.register(base),
                        self.register(indexes),
                        lane.bytes() as u32,
                    ),
                    YMM15,
                )
            }
            Op::Vector(op, lane, a, b) => {
                let ((code, predicate), (first, second)) =
                    (encoding(op, lane), ordered(op, lane, a, b));
                let first = self.register(first);
                match (self.spilled(second), predicate) {
                    (Some(slot), Some(predicate)) => {
                        Instruction::with4(code, to, first, slot, predicate)
                    }
                    (Some(slot), None) => Instruction::with3(code, to, first, slot),
                    (None, Some(predicate)) => {
                        Instruction::with4(code, to, first, self.register(second), predicate)
                    }
                    (None, None) => Instruction::with3(code, to, first, self.register(second)),
                }
            }
            Op::Shift(op, lane, vector, count) => {
                return self.shift(to, op, lane, self.register(vector), count);
            }
            Op::Blend(mask, yes, no) => Instruction::with4(
                VEX_Vpblendvb_ymm_ymm_ymmm256_ymm,
                to,
                self.register(no),
                self.register(yes),
                self.register(mask),
            ),
            Op::Absolute(lane, vector) => {
                Instruction::with2(by_size(ABSOLUTES, lane), to, self.register(vector))
            }
            Op::Reverse(lane, vector) => return self.reverse(to, lane, self.register(vector)),
            Op::Apply(function, ..) => return self.elementary(to, function, &op.operands()),
            Op::ToFloats(ints) => {
                Instruction::with2(VEX_Vcvtdq2ps_ymm_ymmm256, to, self.register(ints))
            }
            _ => unreachable!("the other instructions give no vector"),
        };
        self.push(instruction)
    }

    fn splat(&mut self, to: Register, lane: Lane, value: Register) -> Assembled {
        if lane.is_float() {
            self.push(Instruction::with3(VEX_Vpxor_ymm_ymm_ymmm256, to, to, to))?;
            let code = if lane == Lane::F32 {
                VEX_Vcvtsi2ss_xmm_xmm_rm64
            } else {
                VEX_Vcvtsi2sd_xmm_xmm_rm64
            };
            self.push(Instruction::with3(code, half(to), half(to), value))?;
        } else {
            self.push(Instruction::with2(VEX_Vmovq_xmm_rm64, half(to), value))?;
        }
        self.push(Instruction::with2(by_size(BROADCASTS, lane), to, half(to)))
    }

    fn shift(
        &mut self,
        to: Register,
        op: ShiftOp,
        lane: Lane,
        vector: Register,
        count: Value,
    ) -> Assembled {
        let (by_constant, by_register) = match op {
            ShiftOp::Left => (
                [
                    INVALID,
                    VEX_Vpsllw_ymm_ymm_imm8,
                    VEX_Vpslld_ymm_ymm_imm8,
                    VEX_Vpsllq_ymm_ymm_imm8,
                ],
                [
                    INVALID,
                    VEX_Vpsllw_ymm_ymm_xmmm128,
                    VEX_Vpslld_ymm_ymm_xmmm128,
                    VEX_Vpsllq_ymm_ymm_xmmm128,
                ],
            ),
            ShiftOp::Right => (
                [
                    INVALID,
                    VEX_Vpsrlw_ymm_ymm_imm8,
                    VEX_Vpsrld_ymm_ymm_imm8,
                    VEX_Vpsrlq_ymm_ymm_imm8,
                ],
                [
                    INVALID,
                    VEX_Vpsrlw_ymm_ymm_xmmm128,
                    VEX_Vpsrld_ymm_ymm_xmmm128,
                    VEX_Vpsrlq_ymm_ymm_xmmm128,
                ],
            ),
            ShiftOp::RightSigned => (
                [
                    INVALID,
                    VEX_Vpsraw_ymm_ymm_imm8,
                    VEX_Vpsrad_ymm_ymm_imm8,
                    INVALID,
                ],
                [
                    INVALID,
                    VEX_Vpsraw_ymm_ymm_xmmm128,
                    VEX_Vpsrad_ymm_ymm_xmmm128,
                    INVALID,
                ],
            ),
        };
        if let Some(&count) = self.immediates.get(&count) {
            return self.push(Instruction::with3(
                by_size(by_constant, lane),
                to,
                vector,
                count & 63,
            ));
        }
        self.push(Instruction::with2(
            VEX_Vmovd_xmm_rm32,
            XMM15,
            low(self.register(count), 4),
        ))?;
        self.push(Instruction::with3(
            by_size(by_register, lane),
            to,
            vector,
            XMM15,
        ))
    }

    /// Reverses each half, and swaps the halves.
    fn reverse(&mut self, to: Register, lane: Lane, vector: Register) -> Assembled {
        const BACKWARDS: i32 = 0b00_01_10_11;
        const SWAP_HALVES: i32 = 0b01_00_11_10;
        match lane.bytes() {
            8 => {
                return self.push(Instruction::with3(
                    VEX_Vpermq_ymm_ymmm256_imm8,
                    to,
                    vector,
                    BACKWARDS,
                ));
            }
            4 => self.push(Instruction::with3(
                VEX_Vpshufd_ymm_ymmm256_imm8,
                to,
                vector,
                BACKWARDS,
            ))?,
            bytes => {
                let order = self.constant(std::array::from_fn(|byte| {
                    ((15 - byte % 16) ^ (bytes - 1)) as u8
                }));
                self.push(Instruction::with3(
                    VEX_Vpshufb_ymm_ymm_ymmm256,
                    to,
                    vector,
                    order,
                ))?;
            }
        }
        self.push(Instruction::with3(
            VEX_Vpermq_ymm_ymmm256_imm8,
            to,
            to,
            SWAP_HALVES,
        ))
    }
}
