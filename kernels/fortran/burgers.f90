! Burgers' equation by the upwind scheme, written with array sections.
! Sensitive to the loops and temporaries that a compiler makes of whole-array statements.
subroutine fpk_kernel(k) bind(C)
  use, intrinsic :: iso_c_binding, only: c_ptr, c_double
  use fpkernel
  implicit none
  type(c_ptr), value :: k
  real(c_double), parameter :: ratio = 0.3_c_double
  real(c_double), pointer :: start(:), u(:), flux(:)
  integer :: n, step

  n = fpk_size(k, 101, 4001, 400009)
  start => fpk_input_f64(k, n, 0.5_c_double, 1.5_c_double)
  u => fpk_output_f64(k, 'u', n)
  flux => fpk_output_f64(k, 'flux', n)
  call advance(start, u, flux)

contains

  subroutine advance(start, u, flux)
    real(c_double), intent(in) :: start(n)
    real(c_double), intent(out) :: u(n), flux(n)

    u = start
    do step = 1, 20
      flux = u**2 / 2
      u(2:n) = u(2:n) - ratio * (flux(2:n) - flux(1:n-1))
    end do
  end subroutine advance
end subroutine fpk_kernel
