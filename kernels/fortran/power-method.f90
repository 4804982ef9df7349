! The dominant eigenpair of a positive matrix by the power method, with matmul, dot_product and norm2.
! Sensitive to whether those intrinsics are inlined or left to the run-time library.
subroutine fpk_kernel(k) bind(C)
  use, intrinsic :: iso_c_binding, only: c_ptr, c_double
  use fpkernel
  implicit none
  type(c_ptr), value :: k
  real(c_double), pointer :: a(:), vector(:), estimates(:)
  integer, parameter :: steps = 8
  integer :: n

  n = fpk_size(k, 19, 149, 1499)
  a => fpk_input_f64(k, n * n, 0.0_c_double, 1.0_c_double)
  vector => fpk_output_f64(k, 'eigenvector', n)
  estimates => fpk_output_f64(k, 'eigenvalue', steps)
  call iterate(a, vector, estimates)

contains

  subroutine iterate(a, x, eigenvalue)
    real(c_double), intent(in) :: a(n, n)
    real(c_double), intent(out) :: x(n), eigenvalue(steps)
    real(c_double) :: image(n)
    integer :: step

    x = 1
    do step = 1, steps
      image = matmul(a, x)
      eigenvalue(step) = dot_product(x, image) / dot_product(x, x)
      x = image / norm2(image)
    end do
  end subroutine iterate
end subroutine fpk_kernel
