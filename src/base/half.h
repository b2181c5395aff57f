/* Scalar conversions between float and the two 16-bit formats. Narrowing rounds to nearest even. */
#ifndef RT_BASE_HALF_H
#define RT_BASE_HALF_H

#include <stdint.h>

typedef union {
    float value;
    uint32_t bits;
} rt_float_bits;

static inline float rt_bf16_to_float(uint16_t half)
{
    return (rt_float_bits){.bits = (uint32_t)half << 16}.value;
}

static inline uint16_t rt_float_to_bf16(float value)
{
    uint32_t bits = (rt_float_bits){value}.bits;
    if (value != value)
        return (uint16_t)(bits >> 16 | 0x40);
    return (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

static inline float rt_f16_to_float(uint16_t half)
{
    uint32_t magnitude = half & 0x7fffU;
    rt_float_bits result = {.bits = (magnitude << 13) + (112U << 23)};
    if (magnitude >= 0x7c00)
        result.bits |= 0x7f800000;
    else if (magnitude < 0x400)
        result.value = (float)magnitude * 0x1p-24F;
    result.bits |= (uint32_t)(half & 0x8000) << 16;
    return result.value;
}

static inline uint16_t rt_float_to_f16(float value)
{
    uint32_t bits = (rt_float_bits){value}.bits;
    rt_float_bits magnitude = {.bits = bits & 0x7fffffff};
    uint32_t half;
    if (magnitude.bits > 0x7f800000)
        half = 0x7e00;
    else if (magnitude.value >= 0x1p16F)
        half = 0x7c00;
    else if (magnitude.value < 0x1p-14F) /* adding 0.5 rounds to a multiple of 2^-24 */
        half = (rt_float_bits){magnitude.value + 0.5F}.bits - 0x3f000000;
    else
        half = (magnitude.bits - (112U << 23) + 0xfff + (magnitude.bits >> 13 & 1)) >> 13;
    return (uint16_t)(half | (bits >> 16 & 0x8000));
}

#endif
