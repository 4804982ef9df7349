# The bugs of docs/compiler-bugs.md, as `fprepro hunt` meets them, in a suite file's own format.
# A pattern is as narrow as what was seen, since whatever it matches no longer fails a hunt.
known_bugs:
  gcc-zero-minus:
    where: gcc-{{1[2-6]}}
    blame: compiler
    patterns:
      - "zero-sign scalar * sub(0,fabs(x))"
      - "zero-sign scalar * sub(0,*_from_[iu]*(*))"

  gcc-negated-fma:
    where: gcc && fma && !arm && !picolibc && !strict
    blame: compiler
    patterns:
      - "zero-sign scalar * neg(fma(x,x,x))"
      - "zero-sign scalar * neg(fma(neg(x),x,x))"
      - "zero-sign scalar * neg(fma(x,x,neg(x)))"
      - "zero-sign scalar * div(fma(x,x,x),neg(x))"

  gcc-rectified-sign:
    where: gcc && !x86_64
    blame: compiler
    patterns:
      - "zero-sign scalar * fabs(fmax(0,x))"

  gcc-conditional-sum:
    where: gcc-12 && (x86_64 || sve) && !strict
    blame: compiler
    patterns:
      - "zero-sign loop * if(*,add(t,*)) t [x-]*"

  gcc-masked-lanes:
    where: (gcc-11 || gcc-12) && (x86_64 || sve) && !strict
    blame: compiler
    patterns:
      - "value loop * select(x,x,x)"
      - "value loop * select([lg][te](x,x),x,x)"

  gcc-x87-conversion:
    where: gcc && i386
    blame: compiler
    patterns:
      - "value scalar * *_from_f[36][24](f[36][24]_from_[iu]64(x))"
      - "value scalar * *_from_f[36][24](f[36][24]_from_long(long_from_[iu]64(x)))"

  gcc-half-overflow:
    where: gcc-16 && !strict
    blame: compiler
    patterns:
      - "value scalar f16+* isfinite(*_from_f16(f16_from_[iu]*(x)))"

  gcc-power9-select:
    where: gcc-12 && ppc64le && !strict
    blame: compiler
    patterns:
      - "zero-sign scalar f[36][24] select([lg]e(*),*)"

  gcc-altivec-flush:
    where: gcc-12 && ppc64le && !strict
    blame: compiler
    patterns:
      - "flushed l* f32 *mul(*"
      - "flushed l* f32 *fma(*"

  gcc-fused-lanes:
    where: gcc-12 && (x86_64 || aarch64)
    blame: compiler
    patterns:
      - "fused l* *add(*mul(* *sub(*mul(*"
      - "fused l* *sub(*mul(* *add(*mul(*"

  gcc-paired-casts:
    where: (gcc-11 || gcc-12) && x86_64 && !strict
    blame: compiler
    patterns:
      - "value l* f64_from_f32(f32_from_f64(x))"
      - "value l* c64_from_c32(c32_from_c64(x))"

  clang-select-zero:
    where: clang-13, clang-14
    blame: compiler
    patterns:
      - "zero-sign scalar * select([lg][te](*0*),*0*)"

  clang-minimum-select:
    where: clang && (aarch64 || arm || ppc64le || riscv32 || riscv64 || s390x) && !strict
    blame: compiler
    patterns:
      - "zero-sign scalar * select(ne(x,0),select([lg]e(x,0),x,0),0)"
      - "zero-sign scalar * select([lg][te](*0*),*0*)"

  clang-aarch64-negated-fma:
    where: clang && aarch64
    blame: compiler
    patterns:
      - "zero-sign scalar * neg(fma(x,x,x))"

  clang-float-counter:
    where: clang-{{1[3-9]}}, icx-2025
    blame: compiler
    patterns:
      - "value loop * add(c,t) *while(*"

  clang-neon-flush:
    where: clang && arm && (neon || mve) && !strict
    blame: compiler
    patterns:
      - "flushed l* [cf]32 *"

  clang-last-chosen:
    where: clang-{{1[3-6]}} && ofast
    blame: compiler
    patterns:
      - "value loop f[36][24] if(*,mul(*)) t*"

  clang-mve-unordered:
    where: clang && mve && !strict
    blame: compiler
    patterns:
      - "value l* f32 isnan(x)"
      - "value l* f32 isunordered(x,*)"
      - "value l* f32 ne(x,x)"

  clang-half-fma:
    where: clang-19, icx-2025, clang-22 && (arm || aarch64)
    blame: compiler
    patterns:
      - "value scalar f16 fma(x,x,x)"

  clang-half-round-trip:
    where: clang && aarch64
    blame: compiler
    patterns:
      - "value scalar f16 f16_from_i32(i32_from_f16(x))"

  clang-paired-integers:
    where: clang-{{1[3-9]}} && aarch64 && !strict
    blame: compiler
    patterns:
      - "value l* f32 f32_from_[iu]64(x)"

  icx-sum-from-zero:
    where: icx-2025 && !strict
    blame: compiler
    patterns:
      - "zero-sign loop f64 0 add(mul(x,x),x)"

  icx-long-fma:
    where: icx-2025
    blame: library
    patterns:
      - "value scalar long fma(x,x,x)"

  libgcc-double-sum:
    where: arm && soft-double && !thumb1
    blame: library
    patterns:
      - "value scalar f64 add(x,x)"
      - "value scalar f64 sub(x,x)"
      - "value scalar f64 fdim(x,x)"
      - "value scalar long add(x,x)"
      - "value scalar long sub(x,x)"
      - "value scalar long fdim(x,x)"

  qemu-ppc64le-conversion:
    where: ppc64le-qemu
    blame: emulator
    patterns:
      - "value * f32 f32_from_[iu]64(x)"
      - "value scalar f32 u64_from_f32(f32_from_u64(x))"

  qemu-power9-class:
    where: ppc64le-qemu
    blame: emulator
    patterns:
      - "* scalar f32 isnan(x)"
      - "* scalar f32 isinf(x)"
      - "* scalar f32 isfinite(x)"
      - "* scalar f32 issubnormal(x)"

  # It has no blame, since a compiler that swaps the instruction's operands looks the same.
  qemu-power9-maximum:
    where: ppc64le-qemu && !strict
    patterns:
      - "zero-sign scalar f[36][24] select([lg]t(*),*)"

  clang-widened-select:
    where: clang && !strict
    blame: compiler
    patterns:
      - "zero-sign scalar *+* select([lg][te](*_from_f*),*0*)"
      - "zero-sign scalar *+* *_from_f*(select([lg][te](*0*),*0*))"
      - "zero-sign scalar f16 select([lg][te](x,0),*0*)"

  gcc-extreme-reduction:
    where: gcc-12 && aarch64
    blame: compiler
    patterns:
      - "compiler-crash loop * *fm[ai][xn](* in vect_transform_reduction"

  picolibc-fma:
    where: picolibc && soft-double
    blame: library
    patterns:
      - "* scalar f[36][24] fma(*)"
      - "* scalar long fma(*)"

  picolibc-whole-parts:
    where: picolibc && !mve
    blame: library
    patterns:
      - "value * trunc(x)"
      - "value * floor(x)"
      - "value * ceil(x)"

  picolibc-llround:
    where: picolibc
    blame: library
    patterns:
      - "value scalar f64 llround(x)"
      - "value scalar long llround(x)"

  picolibc-remainder:
    where: picolibc && riscv32
    blame: library
    patterns:
      - "value scalar long remainder(x,x)"
