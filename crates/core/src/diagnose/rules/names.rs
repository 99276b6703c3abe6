//! From the name in an error to the name of what provides it. Each table is one string of `name=answer` words,
//! as a table of string slices would cost a relocation for each entry at every start.

use std::borrow::Cow;

pub const TABLES: [&str; 10] =
    ["pypi", "npm", "types", "header", "library", "program", "import", "include", "using", "compose"];

const PYPI: &str = "yaml=PyYAML cv2=opencv-python PIL=Pillow sklearn=scikit-learn skimage=scikit-image \
    bs4=beautifulsoup4 dotenv=python-dotenv dateutil=python-dateutil jwt=PyJWT jose=python-jose Crypto=pycryptodome \
    OpenSSL=pyOpenSSL serial=pyserial usb=pyusb magic=python-magic docx=python-docx pptx=python-pptx fitz=PyMuPDF \
    git=GitPython github=PyGithub gitlab=python-gitlab MySQLdb=mysqlclient mysql=mysql-connector-python \
    psycopg2=psycopg2-binary attr=attrs zmq=pyzmq nacl=PyNaCl ldap=python-ldap slugify=python-slugify \
    multipart=python-multipart socketio=python-socketio websocket=websocket-client kafka=kafka-python dns=dnspython \
    grpc=grpcio grpc_tools=grpcio-tools google.protobuf=protobuf google.cloud.storage=google-cloud-storage \
    googleapiclient=google-api-python-client rest_framework=djangorestframework corsheaders=django-cors-headers \
    environ=django-environ django_filters=django-filter debug_toolbar=django-debug-toolbar allauth=django-allauth \
    decouple=python-decouple pkg_resources=setuptools distutils=setuptools win32api=pywin32 win32com=pywin32 \
    gi=PyGObject wx=wxPython OpenGL=PyOpenGL Bio=biopython bson=pymongo faiss=faiss-cpu umap=umap-learn \
    mpl_toolkits=matplotlib ruamel=ruamel.yaml telegram=python-telegram-bot discord=discord.py xdist=pytest-xdist \
    _pytest=pytest factory=factory-boy markdown_it=markdown-it-py socks=PySocks snappy=python-snappy erfa=pyerfa \
    _cffi_backend=cffi jinja2=Jinja2 imblearn=imbalanced-learn osgeo=GDAL speech_recognition=SpeechRecognition";

/// Debian's names.
const HEADERS: &str = "openssl=libssl-dev zlib=zlib1g-dev z=zlib1g-dev ssl=libssl-dev crypto=libssl-dev \
    curl=libcurl4-openssl-dev sqlite3=libsqlite3-dev python=python3-dev ffi=libffi-dev libpq-fe=libpq-dev \
    pq=libpq-dev postgresql=libpq-dev mysql=default-libmysqlclient-dev mysqlclient=default-libmysqlclient-dev \
    libxml=libxml2-dev xml2=libxml2-dev libxml-2.0=libxml2-dev yaml=libyaml-dev png=libpng-dev jpeglib=libjpeg-dev \
    jpeg=libjpeg-dev bzlib=libbz2-dev bz2=libbz2-dev lzma=liblzma-dev zstd=libzstd-dev lz4=liblz4-dev \
    readline=libreadline-dev ncurses=libncurses-dev curses=libncurses-dev uuid=uuid-dev gmp=libgmp-dev \
    sodium=libsodium-dev pcap=libpcap-dev uv=libuv1-dev event2=libevent-dev event=libevent-dev boost=libboost-all-dev \
    gtest=libgtest-dev fmt=libfmt-dev spdlog=libspdlog-dev eigen=libeigen3-dev eigen3=libeigen3-dev \
    nlohmann=nlohmann-json3-dev nlohmann_json=nlohmann-json3-dev sdl2=libsdl2-dev x11=libx11-dev gl=libgl-dev \
    glib=libglib2.0-dev glib-2.0=libglib2.0-dev gtk=libgtk-3-dev alsa=libasound2-dev asound=libasound2-dev \
    dbus=libdbus-1-dev dbus-1=libdbus-1-dev libudev=libudev-dev udev=libudev-dev protobuf=libprotobuf-dev \
    opencv=libopencv-dev opencv2=libopencv-dev jansson=libjansson-dev cairo=libcairo2-dev rdkafka=librdkafka-dev \
    librdkafka=librdkafka-dev hiredis=libhiredis-dev zmq=libzmq3-dev ruby=ruby-dev yaml-cpp=libyaml-cpp-dev";

const LIBRARIES: &str = "sqrt=m pow=m sin=m cos=m tan=m log=m log2=m log10=m exp=m floor=m ceil=m round=m fmod=m \
    atan=m atan2=m acos=m asin=m hypot=m sqrtf=m powf=m cbrt=m pthread_*=pthread sem_*=pthread dlopen=dl dlsym=dl \
    compress*=z uncompress=z deflate*=z inflate*=z gz*=z crc32=z zlibVersion=z SSL_*=ssl EVP_*=crypto SHA*=crypto \
    BIO_*=crypto curl_*=curl sqlite3_*=sqlite3 PQ*=pq readline=readline initscr=ncurses uuid_*=uuid crypt=crypt \
    shm_open=rt png_*=png xml*=xml2 std::*=stdc++ __cxa_*=stdc++ __gxx_*=stdc++ fmt::*=fmt";

/// Only where Debian's package has another name than the program.
const PROGRAMS: &str = "rg=ripgrep fd=fd-find gcc=build-essential g++=build-essential cc=build-essential \
    make=build-essential psql=postgresql-client pg_dump=postgresql-client pg_config=libpq-dev redis-cli=redis-tools \
    mysql=default-mysql-client dig=dnsutils nslookup=dnsutils ping=iputils-ping ip=iproute2 ss=iproute2 \
    netstat=net-tools ifconfig=net-tools nc=netcat-openbsd ps=procps pgrep=procps free=procps killall=psmisc \
    convert=imagemagick dot=graphviz pdftotext=poppler-utils 7z=p7zip-full xz=xz-utils ssh=openssh-client \
    java=default-jdk javac=default-jdk mvn=maven ninja=ninja-build protoc=protobuf-compiler node=nodejs \
    envsubst=gettext-base strings=binutils objdump=binutils hexdump=bsdextrautils bundle=ruby-bundler php=php-cli";

const JAVA_IMPORTS: &str = "List=java.util ArrayList=java.util Map=java.util HashMap=java.util Set=java.util \
    HashSet=java.util Optional=java.util Arrays=java.util Collections=java.util Objects=java.util UUID=java.util \
    Scanner=java.util Random=java.util Iterator=java.util Comparator=java.util LinkedList=java.util TreeMap=java.util \
    Collectors=java.util.stream Stream=java.util.stream Function=java.util.function Pattern=java.util.regex \
    File=java.io IOException=java.io InputStream=java.io BufferedReader=java.io Path=java.nio.file \
    Paths=java.nio.file Files=java.nio.file LocalDate=java.time LocalDateTime=java.time Instant=java.time \
    Duration=java.time BigDecimal=java.math BigInteger=java.math CompletableFuture=java.util.concurrent";

const INCLUDES: &str = "printf=stdio.h fprintf=stdio.h snprintf=stdio.h puts=stdio.h FILE=stdio.h malloc=stdlib.h \
    free=stdlib.h exit=stdlib.h atoi=stdlib.h strlen=string.h strcpy=string.h strcmp=string.h strdup=string.h \
    memcpy=string.h memset=string.h bool=stdbool.h true=stdbool.h false=stdbool.h uint*=stdint.h int32_t=stdint.h \
    int64_t=stdint.h size_t=stddef.h NULL=stddef.h errno=errno.h sleep=unistd.h close=unistd.h fork=unistd.h \
    sqrt=math.h assert=assert.h cout=iostream cerr=iostream cin=iostream endl=iostream vector=vector string=string \
    map=map set=set unordered_map=unordered_map array=array optional=optional variant=variant sort=algorithm \
    find=algorithm accumulate=numeric unique_ptr=memory shared_ptr=memory make_unique=memory make_shared=memory \
    function=functional thread=thread mutex=mutex stringstream=sstream ifstream=fstream ofstream=fstream \
    numeric_limits=limits string_view=string_view span=span format=format filesystem=filesystem setw=iomanip";

const USINGS: &str = "List=System.Collections.Generic Dictionary=System.Collections.Generic \
    IEnumerable=System.Collections.Generic Task=System.Threading.Tasks StringBuilder=System.Text Encoding=System.Text \
    Regex=System.Text.RegularExpressions JsonSerializer=System.Text.Json HttpClient=System.Net.Http File=System.IO \
    Stopwatch=System.Diagnostics CultureInfo=System.Globalization Console=System";

const COMPOSE_KEYS: &str = "build command configs container_name depends_on entrypoint env_file environment expose \
    extra_hosts healthcheck hostname image labels networks ports profiles restart secrets services user volumes \
    working_dir";

/// The one key that is a typo away.
fn nearest(keys: &'static str, name: &str) -> Option<&'static str> {
    let name = Some(name).filter(|name| name.len() < 30 && !keys.split(' ').any(|key| key == *name))?;
    let mut near = keys.split(' ').filter(|key| strsim::osa_distance(key, name) <= 1 + name.len() / 8);
    near.next().filter(|_| near.next().is_none())
}

fn find(table: &'static str, name: &str) -> Option<&'static str> {
    let fits = |key: &str| key.strip_suffix('*').map_or(key == name, |start| name.starts_with(start));
    table.split(' ').filter_map(|entry| entry.split_once('=')).find(|(key, _)| fits(key)).map(|(_, answer)| answer)
}

pub fn translate<'a>(table: &str, name: &'a str) -> Option<Cow<'a, str>> {
    let first = |separators: &[char]| name.split(separators).next().unwrap_or(name);
    Some(match table {
        "pypi" => find(PYPI, name).or_else(|| find(PYPI, first(&['.']))).unwrap_or(first(&['.'])).into(),
        "npm" => npm_package(name)?.into(),
        "types" => format!("@types/{}", npm_package(name)?.trim_start_matches('@').replace('/', "__")).into(),
        "header" => {
            let find = |name: &str| find(HEADERS, &name.to_ascii_lowercase());
            find(name).or_else(|| find(first(&['/', '.'])))?.into()
        }
        "library" => find(LIBRARIES, name)?.into(),
        "program" => find(PROGRAMS, name)?.into(),
        "import" => format!("{}.{name}", find(JAVA_IMPORTS, name)?).into(),
        "include" => find(INCLUDES, name.trim_start_matches("std::"))?.into(),
        "using" => find(USINGS, first(&['<']))?.into(),
        "compose" => nearest(COMPOSE_KEYS, name)?.into(),
        _ => return None,
    })
}

/// `lodash` for `lodash/fp`. None for a path, an alias or one of Node's own modules.
fn npm_package(specifier: &str) -> Option<&str> {
    if specifier.starts_with(['.', '/', '~', '#', '$'])
        || specifier.starts_with("@/")
        || specifier.contains([':', '\\'])
    {
        return None;
    }
    let end = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    Some(end.map_or(specifier, |(end, _)| &specifier[..end]))
}
