AC_PREREQ([2.69])
AC_INIT([redtune], [0.1.0])
AC_CONFIG_SRCDIR([src/include/redtune.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])
AC_SEARCH_LIBS([dlopen], [dl])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_OPENMP
AS_IF([test "x$ac_cv_prog_c_openmp" = xunsupported],
      [AC_MSG_ERROR([$CC has no OpenMP (for clang on Debian: libomp-dev)])])

dnl REDTUNE_REQUIRE(PREFIX, MODULE, DEBIAN-PACKAGE)
AC_DEFUN([REDTUNE_REQUIRE],
         [PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([$2 not found (Debian package: $3)])])])
REDTUNE_REQUIRE([HWLOC], [hwloc >= 2.4], [libhwloc-dev])
REDTUNE_REQUIRE([SQLITE], [sqlite3 >= 3.37], [libsqlite3-dev])
REDTUNE_REQUIRE([MHD], [libmicrohttpd >= 0.9.75], [libmicrohttpd-dev])
REDTUNE_REQUIRE([CJSON], [libcjson >= 1.7.15], [libcjson-dev])
REDTUNE_REQUIRE([CURL], [libcurl], [libcurl4-openssl-dev])

dnl libcsv ships no pkg-config file.
AC_CHECK_LIB([csv], [csv_parse], [AC_SUBST([CSV_LIBS], [-lcsv])],
             [AC_MSG_ERROR([libcsv not found (Debian package: libcsv-dev)])])

dnl The dashboard's charts. The file is built into the program.
AC_ARG_WITH([chartjs],
            [AS_HELP_STRING([--with-chartjs=FILE], [the absolute path of chart.min.js, version 3])],
            [CHARTJS=$withval], [CHARTJS=/usr/share/javascript/chart.js/chart.min.js])
AC_MSG_CHECKING([for Chart.js 3])
AS_IF([grep -qs 'Chart\.js v3\.' "$CHARTJS"], [AC_MSG_RESULT([$CHARTJS])],
      [AC_MSG_RESULT([no])
       AC_MSG_ERROR([Chart.js 3 not found at $CHARTJS (Debian package: libjs-chart.js;
for another copy, pass --with-chartjs=/path/to/chart.min.js)])])
AC_SUBST([CHARTJS])
AC_SUBST([AM_DISTCHECK_CONFIGURE_FLAGS], ["--with-chartjs=$CHARTJS"])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AM_CONDITIONAL([WERROR], [test "x$enable_werror" = xyes])
AM_CONDITIONAL([CROSS_COMPILING], [test "x$cross_compiling" = xyes])
AM_CONDITIONAL([X86_64], [test "x$host_cpu" = xx86_64])
AM_CONDITIONAL([AARCH64], [test "x$host_cpu" = xaarch64])

AC_CONFIG_FILES([Makefile redtune.pc])
AC_OUTPUT
