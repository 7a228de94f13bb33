import ca.uhn.hl7v2.DefaultHapiContext;
import ca.uhn.hl7v2.HapiContext;
import ca.uhn.hl7v2.model.*;
import ca.uhn.hl7v2.validation.impl.ValidationContextFactory;
import java.io.*;
import java.lang.reflect.Method;
import java.util.*;
import java.util.jar.*;
import java.util.regex.*;
import java.util.zip.GZIPOutputStream;

/**
 * Writes the tables in versions/, whose form model.go describes.
 *
 * <p>java -cp 'DIR/*' Generate.java DIR/hapi-structures-*.jar, where DIR has HAPI 2.6.0 and SLF4J.
 */
public class Generate {
    static final Pattern COMPONENT = Pattern.compile("get(?:Cm_msg|[A-Z][a-z][a-z]?)([0-9]+)_(\\w+)");
    static final Map<String, String> lines = new TreeMap<>();

    public static void main(String[] jars) throws Exception {
        HapiContext context = new DefaultHapiContext(ValidationContextFactory.noValidation());
        for (String path : jars) {
            lines.clear();
            String version = null;
            try (JarFile jar = new JarFile(path)) {
                for (JarEntry entry : Collections.list(jar.entries())) {
                    String name = entry.getName();
                    if (name.matches(".*/message/\\w+\\.class")) {
                        Message message = (Message) load(name).getConstructor().newInstance();
                        message.setParser(context.getPipeParser());
                        version = message.getVersion();
                        lines.put("M " + message.getName(), group(message));
                    } else if (name.matches(".*eventmap/.*\\.properties")) {
                        Properties events = new Properties();
                        events.load(jar.getInputStream(entry));
                        events.forEach((event, structure) -> lines.put("E " + event, structure.toString().trim()));
                    }
                }
                Message any = GenericMessage.getGenericMessageClass(version)
                    .getConstructor(ca.uhn.hl7v2.parser.ModelClassFactory.class).newInstance(context.getModelClassFactory());
                any.setParser(context.getPipeParser());
                for (JarEntry entry : Collections.list(jar.entries())) {
                    String name = entry.getName();
                    if (name.matches(".*/segment/\\w{3}\\.class")) {
                        segment((Segment) load(name).getConstructor(Group.class, ca.uhn.hl7v2.parser.ModelClassFactory.class)
                            .newInstance(any, context.getModelClassFactory()));
                    } else if (name.matches(".*/datatype/\\w+\\.class")) {
                        type((Type) load(name).getConstructor(Message.class).newInstance(any));
                    }
                }
            }
            try (PrintStream out = new PrintStream(new GZIPOutputStream(new FileOutputStream("versions/" + version + ".txt.gz")))) {
                lines.forEach((key, value) -> out.print(key + " " + value + "\n"));
            }
        }
    }

    static Class<?> load(String entry) throws Exception {
        return Class.forName(entry.replace(".class", "").replace('/', '.'));
    }

    static String group(Group group) throws Exception {
        StringJoiner out = new StringJoiner(" ");
        for (String name : group.getNames()) {
            String mark = group.isRequired(name) ? (group.isRepeating(name) ? "+" : "!") : (group.isRepeating(name) ? "*" : "?");
            out.add(mark + (group.isGroup(name) ? "( " + group((Group) group.get(name)) + " )" : name.substring(0, Math.min(3, name.length()))));
        }
        return out.toString();
    }

    static void segment(Segment segment) throws Exception {
        StringJoiner out = new StringJoiner(" ");
        String[] names = segment.getNames();
        for (int i = 1; i <= names.length; i++) {
            StringBuilder name = new StringBuilder();
            for (String word : Objects.toString(names[i - 1], "").split("\\s+")) {
                name.append(word.isEmpty() ? "" : Character.toUpperCase(word.charAt(0)) + word.substring(1));
            }
            out.add(name.toString().replaceAll("\\W", "") + ":" + type(segment.getField(i, 0)) + (segment.getMaxCardinality(i) == 1 ? "" : "*"));
        }
        lines.put("S " + segment.getName(), out.toString());
    }

    static String type(Type type) {
        String name = type instanceof Variable ? "varies" : type.getName();
        if (type instanceof Composite composite && lines.putIfAbsent("T " + name, "") == null) {
            Map<Integer, String> names = new HashMap<>();
            for (Method method : type.getClass().getMethods()) {
                Matcher found = COMPONENT.matcher(method.getName());
                if (found.matches()) {
                    names.put(Integer.parseInt(found.group(1)), found.group(2));
                }
            }
            StringJoiner out = new StringJoiner(" ");
            Type[] components = composite.getComponents();
            for (int i = 0; i < components.length; i++) {
                out.add(names.getOrDefault(i + 1, "") + ":" + type(components[i]));
            }
            lines.put("T " + name, out.toString());
        }
        return name;
    }
}
