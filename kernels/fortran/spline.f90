! The curvatures of a natural cubic spline, by the Thomas algorithm. The knot spacing travels in a
! COMMON block, and the solver lives in a module.
! Sensitive to a recurrence through a division, and to either kind of global being shared between
! variants.
module tridiagonal
  use, intrinsic :: iso_c_binding, only: c_double
  implicit none
contains

  ! Solves the system with 4 h on its diagonal and h beside it. x comes in as the right-hand side.
  subroutine solve(n, x, upper)
    integer, intent(in) :: n
    real(c_double), intent(inout) :: x(n), upper(n)
    real(c_double) :: h, pivot
    integer :: i
    common /knots/ h

    do i = 2, n - 1
      pivot = 4 * h - h * upper(i - 1)
      upper(i) = h / pivot
      x(i) = (x(i) - h * x(i - 1)) / pivot
    end do
    do i = n - 2, 2, -1
      x(i) = x(i) - upper(i) * x(i + 1)
    end do
  end subroutine solve
end module tridiagonal

subroutine fpk_kernel(k) bind(C)
  use, intrinsic :: iso_c_binding, only: c_ptr, c_double
  use fpkernel
  use tridiagonal, only: solve
  implicit none
  type(c_ptr), value :: k
  real(c_double), pointer :: y(:), curvature(:), upper(:)
  real(c_double) :: h
  integer :: n, i
  common /knots/ h

  n = fpk_size(k, 101, 10007, 1000003)
  y => fpk_input_f64(k, n, -1.0_c_double, 1.0_c_double)
  curvature => fpk_output_f64(k, 'curvature', n)
  upper => fpk_output_f64(k, 'upper', n)

  h = 0.3_c_double
  do i = 2, n - 1
    curvature(i) = 6 * ((y(i + 1) - y(i)) - (y(i) - y(i - 1))) / h
  end do
  call solve(n, curvature, upper)
end subroutine fpk_kernel
