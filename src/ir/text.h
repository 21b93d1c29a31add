// The IR's text form, for tests and for looking at a module.
//
//     specialised #count: u32 id=3 = 16
//     specialised #twice: u32 = multiply #count, u32(2)
//     struct $Light size=16 { colour: f32x3 offset=0, range: f32 offset=12 }
//     global @lights: handle structured_buffer<[0 x $Light stride=16]> set=0 binding=1
//     global @image: handle texture<f32x4 dimension=2d flags=1> set=0 binding=2
//     global @table: private [2 x u32] = [2 x u32](7, 9)
//     global @target: output f32 system_value=target location=0
//     function @half(x: f32) -> f32 {
//         %x: f32 = argument
//         %c: bool = less %x, f32(0)
//         %i = if[2] %c                    ; brackets hold `imm`
//             exit %i, f32(undefined)
//         else
//             %y: f32 = multiply precise %x, f32(0.5)
//             exit %i, %y
//         end
//         %r: f32 = result
//         return %r
//     }
//     entry main: stage=pixel function=@main interface=@target
//
// An instruction takes one line, and `_` is an absent operand. f32x4x3 is a matrix of three f32x4
// columns, `*function T` is a pointer, and `<f32x4x3 stride=16 row_major=1>` adds a layout. The
// attributes are in attributes.c. Inline SPIR-V's lists and debug scopes have no text.
#ifndef UMBER_IR_TEXT_H
#define UMBER_IR_TEXT_H

#include "ir/ir.h"

void ir_print_module(Text *out, const IrModule *module);
// Values keep their indices as their names.
void ir_print_function(Text *out, const IrModule *module, const IrFunction *function);
void ir_print_instruction(Text *out, const IrModule *module, const IrFunction *function,
                          IrValue value);
void ir_print_type(Text *out, const IrModule *module, const IrType *type);

#endif
