# CPack runs this on the staged files: Debian wants some of them compressed or elsewhere.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

set(ENV{LC_ALL} C)
execute_process(COMMAND date -R OUTPUT_VARIABLE now OUTPUT_STRIP_TRAILING_WHITESPACE)
file(WRITE ${share}/doc/slipway/changelog
    "slipway (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
    "  * Build of version ${CPACK_PACKAGE_VERSION}; the git history lists the changes.\n\n"
    " -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")

file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9n ${pages} ${share}/doc/slipway/changelog COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY}/usr COMMAND_ERROR_IS_FATAL ANY)
