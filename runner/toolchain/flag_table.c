#include "toolchain/flag_table.h"

enum {
    GCC = 1 << DRIVER_GCC,
    CLANG = 1 << DRIVER_CLANG, /* icx too */
    FLANG = 1 << DRIVER_FLANG,
    NVCC = 1 << DRIVER_NVCC,
    OTHER = 1 << DRIVER_OTHER,
    LLVM = CLANG | FLANG,

    C_ONLY = 1 << LANGUAGE_C,
    C_LIKE = C_ONLY | 1 << LANGUAGE_CXX,
    CXX_LIKE = 1 << LANGUAGE_CXX | 1 << LANGUAGE_CUDA,
    FORTRAN = 1 << LANGUAGE_FORTRAN,

    FAST = UMBRELLA_OFAST | UMBRELLA_FAST_MATH | UMBRELLA_FAST_MODEL,
    UNSAFE = FAST | UMBRELLA_UNSAFE_MATH,

    HEADERS = TRAIT_NO_CODE | TRAIT_PATH | TRAIT_INCLUDE_FOLDER,
    FLOATING = TRAIT_FLOATING_POINT,
    FUSING = FLOATING | TRAIT_COMPILE_ONLY,
    SURVIVES = FLOATING | TRAIT_SURVIVES_STRICT,
    SPOILS = SURVIVES | TRAIT_SPOILS_STRICT
};

#define LIBERTY(kind, words) .class = FLAG_LIBERTY, .liberty = LIBERTY_##kind, .allows = (words)
#define FUSES LIBERTY(CONTRACTION, "fuse a * b + c into one operation, with one rounding")
#define FAST_MATH LIBERTY(SEVERAL, "depart from IEEE 754 arithmetic")
#define FLUSHES LIBERTY(FLUSHING, "assume that subnormal numbers are zero")
#define DIVIDES_COMPLEX LIBERTY(COMPLEX_RANGE, "divide complex numbers by another formula")
#define APPROXIMATES_DIVISION LIBERTY(RECIPROCALS, "approximate divisions and square roots")
#define OTHER_PRECISION LIBERTY(PRECISION, "compute in another precision")
#define OTHER_LIBRARY "call another library"
#define OTHER_SOURCE .class = FLAG_PREPROCESSOR, .allows = "compile other source text"

/* No pattern of a safe row may be so wide that a flag yet to be invented could fall under it and
 * change results. */
static const struct flag_row rows[] = {
    /* The parts of fast-math. */
    {"-ffp-contract=on", FUSES, .traits = FUSING, .drivers = GCC | LLVM,
     .negation = "-ffp-contract=off"},
    {"-ffp-contract=fast", FUSES, .traits = FUSING, .drivers = GCC,
     .negation = "-ffp-contract=off"},
    {"-ffp-contract=fast", FUSES, .traits = FUSING, .drivers = LLVM,
     .negation = "-ffp-contract=off", .part_of = FAST},
    {"-ffp-contract=fast-honor-pragmas", FUSES, .traits = FUSING, .drivers = CLANG,
     .negation = "-ffp-contract=off"},
    {"-D__FAST_MATH__",
     LIBERTY(
         APPROXIMATE_FUNCTIONS,
         "use other code from the headers, such as the C library's less exact vector functions"),
     .traits = SPOILS | TRAIT_IGNORED_ELSEWHERE, .drivers = GCC | CLANG, .languages = C_LIKE,
     .negation = "-U__FAST_MATH__", .part_of = FAST},
    {"-fno-protect-parens", LIBERTY(REASSOCIATION, "ignore parentheses"),
     .traits = SPOILS | TRAIT_IGNORED_ELSEWHERE, .drivers = GCC, .languages = FORTRAN,
     .negation = "-fprotect-parens", .part_of = UMBRELLA_OFAST},
    {"-freciprocal-math", LIBERTY(RECIPROCALS, "multiply by 1 / y in place of dividing by y"),
     .traits = SPOILS, .drivers = GCC | LLVM, .negation = "-fno-reciprocal-math",
     .part_of = UNSAFE},
    {"-ffinite-math-only", LIBERTY(FINITE_ONLY, "assume that no value is a NaN or infinite"),
     .traits = SPOILS, .drivers = GCC, .negation = "-fno-finite-math-only", .part_of = FAST},
    {"-fno-honor-nans", LIBERTY(FINITE_ONLY, "assume that no value is a NaN"), .traits = SPOILS,
     .drivers = LLVM, .negation = "-fhonor-nans", .part_of = FAST, .passed_as = "-menable-no-nans"},
    {"-fno-honor-infinities", LIBERTY(FINITE_ONLY, "assume that no value is infinite"),
     .traits = SPOILS, .drivers = LLVM, .negation = "-fhonor-infinities", .part_of = FAST,
     .passed_as = "-menable-no-infs"},
    {"-fcx-limited-range",
     LIBERTY(COMPLEX_RANGE, "multiply and divide complex numbers by the textbook formulas"),
     .traits = SPOILS | TRAIT_IGNORED_ELSEWHERE, .drivers = GCC, .languages = C_LIKE,
     .negation = "-fno-cx-limited-range", .part_of = FAST,
     .passed_as = "-fcx-method=limited-range"},
    {"-fcx-limited-range", LIBERTY(COMPLEX_RANGE, "divide complex numbers by the textbook formula"),
     .traits = SPOILS | TRAIT_IGNORED_ELSEWHERE, .drivers = GCC, .languages = FORTRAN,
     .negation = "-fno-cx-limited-range", .part_of = FAST,
     .passed_as = "-fcx-method=limited-range"},
    /* Only newer clangs make it a part of fast-math, and those say so in what they pass on. */
    {"-fcx-limited-range",
     LIBERTY(COMPLEX_RANGE, "multiply and divide complex numbers by the textbook formulas"),
     .traits = SPOILS, .drivers = CLANG, .negation = "-fno-cx-limited-range",
     .passed_as = "-complex-range=basic -complex-range=limited"},
    {"-fcomplex-arithmetic=basic", DIVIDES_COMPLEX, .traits = SPOILS, .drivers = FLANG,
     .negation = "-fcomplex-arithmetic=full"},
    {"-ffast-real-mod", LIBERTY(APPROXIMATE_FUNCTIONS, "work out MOD(a, p) as a - INT(a / p) * p"),
     .traits = SPOILS, .drivers = FLANG, .negation = "-fno-fast-real-mod", .part_of = FAST,
     .since = 22},
    {"-fcomplex-arithmetic=promoted", DIVIDES_COMPLEX, .traits = SURVIVES, .drivers = CLANG,
     .negation = "-fcomplex-arithmetic=full", .passed_as = "-complex-range=promoted"},
    {"-fcomplex-arithmetic=improved", DIVIDES_COMPLEX, .traits = SURVIVES, .drivers = CLANG,
     .negation = "-fcomplex-arithmetic=full", .passed_as = "-complex-range=improved"},
    {"-fassociative-math", LIBERTY(REASSOCIATION, "reorder sums and products"), .traits = SPOILS,
     .drivers = GCC | LLVM, .negation = "-fno-associative-math", .part_of = UNSAFE,
     .passed_as = "-mreassociate"},
    {"-fno-signed-zeros", LIBERTY(SIGNED_ZEROS, "ignore the sign of a zero"), .traits = SPOILS,
     .drivers = GCC | LLVM, .negation = "-fsigned-zeros", .part_of = UNSAFE},
    {"-fno-trapping-math", LIBERTY(ENVIRONMENT, "assume that no operation traps"),
     .traits = SURVIVES, .drivers = GCC, .negation = "-ftrapping-math", .part_of = UNSAFE},
    {"-fapprox-func", LIBERTY(APPROXIMATE_FUNCTIONS, "approximate library functions"),
     .traits = SPOILS, .drivers = LLVM, .negation = "-fno-approx-func", .part_of = UNSAFE},
    {"-fno-math-errno", LIBERTY(ENVIRONMENT, "replace library calls without regard to errno"),
     .traits = SURVIVES | TRAIT_IGNORED_ELSEWHERE, .drivers = GCC | CLANG, .languages = C_LIKE,
     .negation = "-fmath-errno", .part_of = FAST},
    {"-fdenormal-fp-math=preserve-sign", FLUSHES, .traits = SPOILS, .drivers = CLANG,
     .negation = "-fdenormal-fp-math=ieee", .passed_as = "-fdenormal-fp-math=preserve-sign*"},
    {"-funsafe-math-optimizations",
     LIBERTY(SEVERAL, "apply identities that hold only for real numbers"),
     .traits = SPOILS | TRAIT_LINKS_FLUSHING, .drivers = GCC,
     .negation = "-fno-unsafe-math-optimizations", .umbrella = UMBRELLA_UNSAFE_MATH,
     .part_of = FAST},
    {"-fexcess-precision=fast", LIBERTY(PRECISION, "keep more precision than a type has"),
     .traits = SURVIVES | TRAIT_IGNORED_ELSEWHERE, .drivers = GCC, .languages = C_LIKE,
     .part_of = FAST},
    {"-fallow-store-data-races",
     LIBERTY(THREADS, "write to memory that another thread may be writing"), .drivers = GCC,
     .negation = "-fno-allow-store-data-races", .part_of = UMBRELLA_OFAST},
    {"-fstack-arrays", FLAG_SAFE, .drivers = GCC | FLANG, .languages = FORTRAN,
     .negation = "-fno-stack-arrays", .part_of = UMBRELLA_OFAST},

    /* Levels and umbrellas. */
    {"-O -O[0-9sgz] -O[1-9][0-9]", FLAG_SAFE, .traits = TRAIT_LEVEL},
    {"-Ofast", FAST_MATH, .traits = SPOILS | TRAIT_LINKS_FLUSHING | TRAIT_LEVEL,
     .drivers = GCC | LLVM, .umbrella = UMBRELLA_OFAST},
    {"-ffast-math", FAST_MATH, .traits = SPOILS | TRAIT_LINKS_FLUSHING, .drivers = GCC | LLVM,
     .negation = "-fno-fast-math", .umbrella = UMBRELLA_FAST_MATH},
    {"-ffp-model=fast -ffp-model=aggressive -fp-model=fast* -fast", FAST_MATH,
     .traits = SPOILS | TRAIT_LINKS_FLUSHING, .drivers = CLANG | OTHER,
     .umbrella = UMBRELLA_FAST_MODEL},
    {"-*use_fast_math", FAST_MATH, .traits = SPOILS, .drivers = NVCC},
    {"-funsafe-math-optimizations -menable-unsafe-fp-math", FAST_MATH,
     .traits = SPOILS | TRAIT_LINKS_FLUSHING, .drivers = CLANG, .umbrella = UMBRELLA_UNSAFE_MATH},

    /* Other liberties. */
    {"-ffp-model=precise -fp-model=precise", FUSES, .traits = FLOATING, .drivers = CLANG},
    {"-*fmad=true -Mfma -fma", FUSES, .traits = FLOATING, .drivers = NVCC | CLANG | OTHER},
    {"-mdaz-ftz -ftz", FLUSHES, .traits = SPOILS | TRAIT_LINKS_FLUSHING},
    {"*crtfastmath.o", FLUSHES, .traits = SPOILS | TRAIT_LINKS_FLUSHING | TRAIT_PREBUILT_OBJECT},
    {"-fdenormal-fp-math*=p* -*ftz=true", FLUSHES, .traits = SPOILS, .drivers = CLANG | NVCC},
    {"-Mflushz -Mdaz", FLUSHES, .traits = SURVIVES, .drivers = OTHER},
    {"-D__FAST_MATH__*", FAST_MATH, .traits = SPOILS},
    {"-*prec-div=false -*prec-sqrt=false", APPROXIMATES_DIVISION, .traits = SPOILS,
     .drivers = NVCC},
    {"-mrecip* -mlow-precision-* -Mfprelaxed*", APPROXIMATES_DIVISION, .traits = FLOATING},
    {"-fcx-* -fcomplex-*", DIVIDES_COMPLEX, .traits = SURVIVES, .drivers = GCC | LLVM},
    {"-fno-sign-zero", LIBERTY(SIGNED_ZEROS, "ignore the sign of a zero in SIGN and in output"),
     .traits = SURVIVES | TRAIT_IGNORED_ELSEWHERE, .drivers = GCC, .languages = FORTRAN},
    {"-fno-rounding-math", LIBERTY(ENVIRONMENT, "assume rounding to nearest"), .traits = SURVIVES,
     .drivers = GCC | CLANG},
    {"-ffrontend-optimize", LIBERTY(REASSOCIATION, "replace the library's matmul with a loop"),
     .traits = TRAIT_SURVIVES_STRICT | TRAIT_IGNORED_ELSEWHERE, .drivers = GCC,
     .languages = FORTRAN},
    {"-fveclib=* -mveclibabi=* -fimf-* -fexternal-blas",
     LIBERTY(APPROXIMATE_FUNCTIONS, OTHER_LIBRARY), .traits = SURVIVES},
    {"-[fq]openmp* -mp",
     LIBERTY(THREADS, "reorder the reductions that the source's directives mark"),
     .traits = TRAIT_SURVIVES_STRICT | TRAIT_RUN_TIME},
    {"-fiopenmp* -fopenacc",
     LIBERTY(THREADS, "reorder the reductions that the source's directives mark"),
     .traits = TRAIT_SURVIVES_STRICT},
    {"-fsingle-precision-constant", OTHER_PRECISION, .traits = SPOILS, .drivers = GCC},

    /* Those that take a liberty away, besides the negations above. */
    {"-frounding-math -fsignaling-nans", FLAG_SAFE, .traits = FLOATING | TRAIT_COMPILE_ONLY},
    {"-fsign-zero -fexcess-precision=standard "
     "-ffp-exception-behavior=maytrap -ffp-exception-behavior=strict -f*p-model=strict "
     "-f*p-model=consistent -mno-daz-ftz -no-ftz -no-fma -*fmad=false -*ftz=false -*prec-div=true "
     "-*prec-sqrt=true -Kieee -Mnofma -Mnoflushz -Mnodaz",
     FLAG_SAFE, .traits = FLOATING},

    {"-mpc[0-9]* -ffloat-store -fexcess-precision=* -ffp-eval-method=*", OTHER_PRECISION,
     .traits = SURVIVES, .drivers = GCC | CLANG},
    /* These are part of what the source means, so no variant replaces them. */
    {"-mlong-double-*", OTHER_PRECISION, .traits = TRAIT_SURVIVES_STRICT, .drivers = GCC | CLANG},
    {"-fdefault-*-[0-9]* -freal-*", OTHER_PRECISION, .traits = TRAIT_SURVIVES_STRICT,
     .languages = FORTRAN},

    /* The preprocessor. */
    {"-D -U", OTHER_SOURCE, .traits = TRAIT_NO_CODE, .value = VALUE_GLUED},
    {"-I -iquote -isystem -idirafter", OTHER_SOURCE, .traits = HEADERS, .value = VALUE_GLUED},
    {"-include", OTHER_SOURCE, .traits = TRAIT_PATH | TRAIT_COMPILE_ONLY, .value = VALUE_NEXT},
    {"-imacros -include-pch -isysroot", OTHER_SOURCE, .traits = TRAIT_PATH, .value = VALUE_NEXT},
    {"--sysroot", OTHER_SOURCE, .traits = TRAIT_PATH, .value = VALUE_EQUALS},
    {"-x", OTHER_SOURCE, .traits = TRAIT_HINDERS_PROBE, .value = VALUE_NEXT},
    {"-nostdinc -nostdinc++ -undef -Wp,-[DU]*", OTHER_SOURCE},
    {"-cpp", OTHER_SOURCE, .languages = FORTRAN},
    {"-nocpp -fpreprocessed", OTHER_SOURCE, .traits = TRAIT_HINDERS_PROBE},
    {"-J -module-dir", FLAG_PREPROCESSOR, .traits = TRAIT_PATH | TRAIT_MODULE_FOLDER,
     .value = VALUE_GLUED},

    /* The processor. */
    {"-march=* -mcpu=* -mfma* -mno-fma* -mno-avx -mno-sse* -mgeneral-regs-only -x[A-Z]* -xhost",
     FLAG_PROCESSOR, .traits = TRAIT_CHOOSES_CPU},
    {"-mfpmath=*", FLAG_PROCESSOR, .allows = "compute in another precision",
     .drivers = GCC | CLANG},
    {"-m32 -m64 -mx32 -mabi=* -mfloat-abi=*", FLAG_PROCESSOR, .traits = TRAIT_ABI},
    {"-mavx* -mno-avx* -msse* -mssse3 -mf16c -mbmi* -mpopcnt -mtune=* -mprefer-vector-width=* "
     "-mfpu=* -mthumb -marm -msoft-float -mhard-float -msve-vector-bits=* -maltivec -mvsx -mvx "
     "-mbig-endian -mlittle-endian -mcmodel=* --target=*",
     .class = FLAG_PROCESSOR},
    {"-target -arch -code -gencode --gpu-architecture --generate-code", FLAG_PROCESSOR,
     .value = VALUE_EQUALS},

    /* The link. */
    {"-lineinfo", FLAG_SAFE, .drivers = NVCC},
    {"-lm -lmvec -lc -ldl -lrt -lpthread -lstdc++", FLAG_LINK, .traits = TRAIT_RUN_TIME,
     .allows = OTHER_LIBRARY},
    {"-l", FLAG_LINK, .traits = TRAIT_RUN_TIME | TRAIT_PREBUILT_LIBRARY, .value = VALUE_GLUED,
     .allows = OTHER_LIBRARY},
    {"[!-]*.a [!-]*.so", FLAG_LINK, .traits = TRAIT_RUN_TIME | TRAIT_PREBUILT_LIBRARY},
    {"[!-]*.so.*", FLAG_LINK, .traits = TRAIT_PREBUILT_LIBRARY},
    {"[!-]*.o", FLAG_LINK, .traits = TRAIT_PREBUILT_OBJECT},
    {"-L", FLAG_LINK, .traits = TRAIT_RUN_TIME | TRAIT_PATH, .value = VALUE_GLUED},
    {"-T", FLAG_LINK, .traits = TRAIT_PATH, .value = VALUE_GLUED},
    {"-Xlinker", FLAG_LINK, .traits = TRAIT_RUN_TIME | TRAIT_PATH, .value = VALUE_EQUALS},
    {"-u -z", FLAG_LINK, .value = VALUE_NEXT},
    {"-static*", FLAG_LINK, .traits = TRAIT_RUN_TIME | TRAIT_LAYOUT},
    {"-specs=* --specs=*", FLAG_LINK, .traits = TRAIT_LAYOUT},
    {"-Wl,* -stdlib=* -no-pie", FLAG_LINK, .traits = TRAIT_RUN_TIME},
    {"-fuse-ld=* -shared -shared-lib* -pie -rdynamic -r -s -nostdlib -nostartfiles -nodefaultlibs "
     "-rtlib=* --rtlib=*",
     .class = FLAG_LINK},

    /* Safe flags. */
    {"-W[!apl]* -W[apl][!,]* -W -w -g -g[0-3] -f*-prefix-map=*", FLAG_SAFE,
     .traits = TRAIT_NO_CODE},
    {"-pedantic*", FLAG_SAFE, .traits = TRAIT_NO_CODE | TRAIT_HINDERS_PROBE},
    {"-fshort-enums -fno-short-enums", FLAG_SAFE, .traits = TRAIT_ABI},
    {"-ftls-model=*", .class = FLAG_SAFE},
    {"-flto -flto=*", FLAG_SAFE, .traits = TRAIT_LTO, .drivers = GCC | LLVM},
    {"-pthread -fsanitize=* --coverage -fprofile-arcs -fprofile-*generate*", FLAG_SAFE,
     .traits = TRAIT_RUN_TIME},
    {"-std=c[0-9]* -std=gnu[0-9]* -std=iso*", FLAG_SAFE, .languages = C_ONLY},
    {"-std=*++*", FLAG_SAFE, .languages = CXX_LIKE},
    {"-std=f95 -ffixed-form -ffree-line-length* -ffpe-trap*", FLAG_SAFE,
     .traits = TRAIT_HINDERS_PROBE, .languages = FORTRAN},
    {"-std=f[0-9]* -std=gnu -std=legacy -ffree-form -ffixed-line-length* -fimplicit-none -fcheck=* "
     "-ffpe-summary=* -finit-* -fbacktrace -fbackslash -fconvert=* -frecursive -fno-automatic "
     "-fno-range-check -fallow-argument-mismatch",
     FLAG_SAFE, .languages = FORTRAN},
    {"-o -MF", FLAG_SAFE, .traits = TRAIT_PATH, .value = VALUE_NEXT},
    {"-MT -MQ", FLAG_SAFE, .value = VALUE_NEXT},
    {"-c -MD -MMD -MP -pipe -ansi -v -Qunused-arguments -ggdb* -gdwarf* -gsplit-dwarf -gz -gz=* "
     "-gline-tables-only -gcolumn-info -grecord-* -gno-* -fdebug-* "
     "-fdiagnostics-* -fno-diagnostics-* -f*color-diagnostics -fmessage-length=* -fmax-errors=* "
     "-ferror-limit=* -ftemplate-* -fconstexpr-* -fopt-info* -Rpass* -ftest-coverage "
     "-fpi[ce] -fPI[CE] -fno-pi[ce] -fno-PI[CE] -fplt -fno-plt -fcommon -fno-common -fvisibility* "
     "-f*semantic-interposition -f*function-sections -f*data-sections -f*omit-frame-pointer "
     "-m*omit-leaf-frame-pointer -f*unwind-tables -fstack-protector* -fno-stack-protector "
     "-f*stack-clash-protection -fcf-protection* -mbranch-protection=* -f*sanitize-recover* "
     "-fexceptions -fno-exceptions -frtti -fno-rtti -fpermissive -fno-gnu-unique "
     "-fno-threadsafe-statics -fwrapv -f*strict-aliasing -fno-strict-overflow "
     "-fno-delete-null-pointer-checks -fno-lto -f*fat-lto-objects -flto-partition=* "
     "-f*use-linker-plugin "
     "-f*unroll-loops -finline-functions -fno-inline* -f*tree-vectorize -f*tree-loop-vectorize "
     "-f*tree-slp-vectorize -fvectorize -fno-vectorize -f*slp-vectorize -fno-builtin* "
     "-ffreestanding -fno-frontend-optimize -f*underscoring -fno-second-underscore "
     "--expt-relaxed-constexpr --extended-lambda -rdc=* --generate-line-info",
     .class = FLAG_SAFE},

    /* Of these, only the way that they take a value is known. */
    {"-Xcompiler -Xptxas -Xclang -Xflang -Xpreprocessor", .traits = TRAIT_FORWARDS | TRAIT_PATH,
     .value = VALUE_EQUALS},
    {"-B @", .traits = TRAIT_PATH, .value = VALUE_GLUED},
    {"--param -fp-model -ccbin -assume", .value = VALUE_EQUALS},
    {"-mllvm -X*", .traits = TRAIT_PATH, .value = VALUE_NEXT},
};

struct flag_table flag_table(void)
{
    return (struct flag_table){rows, COUNT_OF(rows)};
}

bool flag_row_applies(const struct flag_row *row, enum driver driver, enum language language)
{
    return (!row->drivers || row->drivers & 1u << driver) &&
           (!row->languages || row->languages & 1u << language);
}
