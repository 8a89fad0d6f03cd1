#!/usr/bin/busybox sh
# The only program of the test machine. It runs each line from the host, and answers with a status, two lengths and the two outputs.
/usr/bin/busybox --install -s /usr/bin
export PATH=/usr/bin:/opt/app
ln -s usr/lib /lib
ln -s usr/bin /bin
ln -s /usr/lib/jvm/java-*-openjdk-arm64/bin/java /usr/bin/java
mkdir -p /proc /dev /tmp /run
mount -t proc none /proc
mount -t devtmpfs none /dev
hostname example
ulimit -c unlimited
cd /tmp
until [ -e /dev/vport0p1 ]; do sleep 0.1; done
exec 3<>/dev/vport0p1
echo "0 0 0" >&3
while read -r line <&3; do
  sh -c "$line" </dev/null >/run/out 2>/run/err
  echo "$? $(stat -c %s /run/out) $(stat -c %s /run/err)" >&3
  cat /run/out /run/err >&3
  rm /run/out /run/err
done
