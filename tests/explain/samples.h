/* Sources that several tests explain. */
#ifndef EXPLAIN_SAMPLES_H
#define EXPLAIN_SAMPLES_H

/* Lines 4 and 5 fuse, and only line 5, in a static function that is inlined, rounds. */
static const char TWO_FUSING_LINES[] =
    "#include <stdio.h>\n"
    "volatile double two = 2, a = 0.7, ten = 10, seven = 7;\n"
    "\n"
    "static double exact(double x, double y) { return x * y + x; }\n"
    "static double rest(double t, double n, double p) { return t - n * p; }\n"
    "int main(void) { printf(\"%.17g %.17g\\n\", exact(two, ten), rest(seven, ten, a)); }\n";

/* A kernel with gcc 12's fused complex multiply, in a header in another folder. */
static const char MIX_HEADER[] =
    "__attribute__((noinline)) static void mix(double *restrict out, const double *p,\n"
    "                                          const double *q)\n"
    "{\n"
    "    out[0] = p[0] * q[0] - p[1] * q[1];\n"
    "    out[1] = p[0] * q[1] + p[1] * q[0];\n"
    "}\n";
static const char MIX_KERNEL[] = "#include <fpkernel.h>\n"
                                 "#include \"mix.h\"\n"
                                 "void fpk_kernel(struct fpk *k)\n"
                                 "{\n"
                                 "    const double *x = fpk_input_f64(k, 64, -1, 1);\n"
                                 "    double *y = fpk_output_f64(k, \"y\", 32);\n"
                                 "    for (int i = 0; i < 32; i += 2)\n"
                                 "        mix(y + i, x + i, x + 32 + i);\n"
                                 "}\n";

static const char CXX_SUM[] =
    "#include <cstdio>\n"
    "namespace series {\n"
    "template <class T> struct Total {\n"
    "    T sum = 0, carry = 0;\n"
    "    void add(T x)\n"
    "    {\n"
    "        T y = x - carry, t = sum + y;\n"
    "        carry = (t - sum) - y;\n"
    "        sum = t;\n"
    "    }\n"
    "};\n"
    "}\n"
    "volatile float start = 5e7f, step = 0.75f;\n"
    "struct Setup { int runs; Setup() { std::puts(\"once\"); runs = 4096; } } setup;\n"
    "int main()\n"
    "{\n"
    "    series::Total<float> total;\n"
    "    total.add(start);\n"
    "    for (int i = 0; i < setup.runs; i++)\n"
    "        total.add(step);\n"
    "    std::printf(\"%.9g\\n\", total.sum);\n"
    "}\n";

/* The program comes first by name, and uses the module. */
static const char FORTRAN_MAIN[] = "program main\n"
                                   "  use tiles\n"
                                   "  real(8), volatile :: x = 147\n"
                                   "  call remember(x)\n"
                                   "  print *, doubled(), tile()\n"
                                   "end program\n";
static const char FORTRAN_MODULE[] = "module tiles\n"
                                     "  real(8) :: kept\n"
                                     "contains\n"
                                     "  subroutine remember(x)\n"
                                     "    real(8) :: x\n"
                                     "    kept = x\n"
                                     "  end subroutine\n"
                                     "  real(8) function tile()\n"
                                     "    tile = kept / 49\n"
                                     "  end function\n"
                                     "  real(8) function doubled()\n"
                                     "    doubled = kept * 2\n"
                                     "  end function\n"
                                     "end module\n";

#endif
