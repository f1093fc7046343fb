import type { ProgramTable } from "./table.ts";

export const UTILITIES: ProgramTable = {
  rm: {
    options: `-f -i -I -r -R -d -v --interactive? --preserve-root? --force --recursive --dir --verbose --one-file-system
      --no-preserve-root`,
  },
  cp: {
    options: `-t= -a -b -d -f -i -H -l -L -n -P -p -R -r -s -T -u -v -x --target-directory= --suffix= --backup? --preserve?
      --reflink? --archive --force --interactive --link --no-clobber --parents --recursive --verbose`,
  },
  mv: {
    options:
      "-t= -S= -b -f -i -n -T -u -v --target-directory= --suffix= --backup? --force --interactive --no-clobber --verbose",
  },
  chmod: {
    options:
      "-c -f -v -R --reference= --changes --silent --quiet --verbose --recursive --preserve-root --no-preserve-root",
  },
  sed: {
    options: `-e= -f= -i? -n -E -r -s -u -z --expression= --file= --line-length= --in-place? --quiet --silent
      --regexp-extended --separate --unbuffered --null-data --posix --sandbox`,
  },
  find: {
    style: "find",
    options: `-name= -iname= -path= -ipath= -wholename= -iwholename= -lname= -ilname= -regex= -iregex= -regextype= -type=
      -xtype= -fstype= -maxdepth= -mindepth= -size= -perm= -user= -group= -uid= -gid= -links= -inum= -samefile= -newer=
      -anewer= -cnewer= -newermt= -amin= -atime= -cmin= -ctime= -mmin= -mtime= -used= -printf= -fprint= -fprint0= -fprintf=
      -fls= -files0-from= -H -L -P -a -o -and -or -not -delete -print -print0 -ls -prune -quit -empty -depth -xdev -mount
      -follow -daystart -readable -writable -executable -nouser -nogroup -true -false -exec -execdir -ok -okdir`,
  },
  curl: {
    options: `-A= -b= -c= -C= -d= -D= -e= -E= -F= -H= -K= -m= -o= -P= -Q= -r= -t= -T= -u= -U= -w= -x= -X= -y= -Y= -z= -a -B -f
      -g -G -i -I -j -J -k -l -L -n -N -O -p -q -R -s -S -v -Z --request= --header= --data= --data-raw= --data-binary=
      --data-urlencode= --json= --form= --output= --output-dir= --upload-file= --user= --user-agent= --cookie= --cookie-jar=
      --config= --url= --proxy= --max-time= --connect-timeout= --retry= --write-out= --cacert= --cert= --key= --resolve=
      --silent --show-error --fail --location --insecure --include --head --get --verbose --remote-name --compressed`,
  },
};
