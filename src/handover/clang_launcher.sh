# shellcheck shell=sh disable=SC2034
cp_is_cuda='' cp_language='' cp_root='' cp_last=''
for cp_word do
  case $cp_last,$cp_word in
    -x,*) cp_language=$cp_word ;;
    -o,* | -MT,* | -MF,* | -include,*) ;;
    *,-x?*) cp_language=${cp_word#-x} ;;
    *,--cuda-path=*) cp_root=${cp_word#*=} ;;
    *.cu) [ "${cp_language:-none}" = none ] && cp_is_cuda=yes ;;
  esac
  [ "$cp_language" = cuda ] && cp_is_cuda=yes
  cp_last=$cp_word
done
