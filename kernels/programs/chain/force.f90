! The force on each inner mass, from springs whose tension at stretch s is s + beta s**3.
subroutine chain_force(n, x, force) bind(C)
  use, intrinsic :: iso_c_binding, only: c_int, c_double
  implicit none
  integer(c_int), value :: n
  real(c_double), intent(in) :: x(n)
  real(c_double), intent(inout) :: force(n)
  real(c_double), parameter :: beta = 0.7_c_double
  real(c_double) :: left, right
  integer :: i

  do i = 2, n - 1
    left = x(i) - x(i - 1)
    right = x(i + 1) - x(i)
    force(i) = (right + beta * (right * (right * right))) - (left + beta * (left * (left * left)))
  end do
end subroutine chain_force
