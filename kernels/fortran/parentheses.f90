! Rounds to a whole number by adding and removing 1.5 * 2**52, and recovers what a sum loses.
! Sensitive to parentheses being ignored: Fortran lets a compiler regroup anything but them.
subroutine fpk_kernel(k) bind(C)
  use, intrinsic :: iso_c_binding, only: c_ptr, c_double
  use fpkernel
  implicit none
  type(c_ptr), value :: k
  real(c_double), parameter :: shift = 1.5_c_double * 2.0_c_double**52
  real(c_double), pointer :: x(:), y(:), whole(:), lost(:)
  integer :: n, i

  n = fpk_size(k, 101, 8009, 800011)
  x => fpk_input_f64(k, n, 100.0_c_double, 1000.0_c_double)
  y => fpk_input_f64(k, n, -0.3_c_double, 0.3_c_double)
  whole => fpk_output_f64(k, 'whole', n)
  lost => fpk_output_f64(k, 'lost', n)

  do i = 1, n
    whole(i) = (x(i) + shift) - shift
    lost(i) = y(i) - ((x(i) + y(i)) - x(i))
  end do
end subroutine fpk_kernel
