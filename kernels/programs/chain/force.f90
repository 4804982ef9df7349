! The force on each inner mass, from springs whose tension at stretch s is s + alpha s**2 + beta s**3.
subroutine chain_force(n, x, force) bind(C)
  use, intrinsic :: iso_c_binding, only: c_int, c_double
  implicit none
  integer(c_int), value :: n
  real(c_double), intent(in) :: x(n)
  real(c_double), intent(inout) :: force(n)
  real(c_double), parameter :: alpha = 0.3_c_double, beta = 0.7_c_double
  real(c_double) :: left, right
  integer :: i

  do i = 2, n - 1
    left = x(i) - x(i - 1)
    right = x(i + 1) - x(i)
    force(i) = right * (1 + right * (alpha + beta * right)) &
      - left * (1 + left * (alpha + beta * left))
  end do
end subroutine chain_force
