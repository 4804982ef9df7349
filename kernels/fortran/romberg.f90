! A program: Romberg's table for the integral of 4 / (1 + x**2) from 0 to 1, which is pi.
! Sensitive to reordered midpoint sums, and to integer powers. It prints through Fortran's own
! formatted output.
program romberg
  implicit none
  integer, parameter :: dp = kind(1.0d0), levels = 10
  real(dp) :: table(levels, levels), h, total
  integer :: level, column, i

  h = 1
  table(1, 1) = (f(0.0_dp) + f(1.0_dp)) / 2
  do level = 2, levels
    h = h / 3
    total = 0
    do i = 0, 3**(level - 2) - 1
      total = total + (f((3 * i + 1) * h) + f((3 * i + 2) * h))
    end do
    table(level, 1) = table(level - 1, 1) / 3 + h * total
    do column = 2, level
      table(level, column) = table(level, column - 1) &
        + (table(level, column - 1) - table(level - 1, column - 1)) / (9**(column - 1) - 1)
    end do
    write (*, '(10es24.16e2)') table(level, 1:level)
  end do

contains

  pure real(dp) function f(x)
    real(dp), intent(in) :: x
    f = 4 / (1 + x**2)
  end function f
end program romberg
